// Runs each endpoint of the application in the working folder at two sizes, on SQLite compiled to WebAssembly.
// Prints the statements sent, the rows that they gave, and the answer. Both are counted below the ORM.
const fs = require("fs");
const path = require("path");
const typescript = require("typescript");

const SHOPS = [2, 4];
const tally = { statements: 0, rows: 0 };

require.extensions[".ts"] = (module, file) => {
  const compilerOptions = { module: "commonjs", target: "es2021", experimentalDecorators: true, esModuleInterop: true };
  module._compile(typescript.transpile(fs.readFileSync(file, "utf8"), compilerOptions), file);
};

function meter(database) {
  const prepare = database.prepare.bind(database);
  database.prepare = (sql, ...rest) => {
    tally.statements += /^\s*(select|insert|update|delete)/i.test(sql);
    const statement = prepare(sql, ...rest);
    const step = statement.step.bind(statement);
    statement.step = () => step() && ++tally.rows > 0;
    return statement;
  };
  return database;
}

// What Sequelize and Knex use of the package `sqlite3`, which would need a compiler.
function asSqlite3(database) {
  function send(sql, given, done = given) {
    let rows = [];
    try {
      const statement = database.prepare(sql, given === done ? [] : given);
      while (statement.step()) rows.push(statement.getAsObject());
      statement.free();
    } catch (error) {
      return done(error);
    }
    const lastID = database.exec("SELECT last_insert_rowid()")[0].values[0][0];
    done?.call({ lastID, changes: database.getRowsModified() }, null, rows);
  }
  class Database {
    constructor(...given) { setImmediate(given.at(-1), null); }
    serialize(work) { work(); }
    close(done) { done(); }
    run = send;
    all = send;
  }
  return { Database };
}

function fill(database, shops) {
  database.exec(`
    DROP TABLE IF EXISTS shops; DROP TABLE IF EXISTS orders; DROP TABLE IF EXISTS couriers;
    CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE couriers (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, cents INTEGER, state TEXT, shopId INTEGER, courierId INTEGER);`);
  for (let shop = 1; shop <= shops; shop++) {
    database.exec(`
      INSERT INTO shops VALUES (${shop}, 'shop ${shop}');
      INSERT INTO couriers VALUES (${shop}, 'courier ${shop}');
      INSERT INTO orders (cents, state, shopId, courierId) VALUES
        (${shop}00, 'open', ${shop}, ${shop}), (${shop}50, 'open', ${shop}, NULL), (${shop}, 'paid', ${shop}, NULL);`);
  }
}

async function main(names) {
  const database = meter(new (await require("sql.js")()).Database());
  Object.assign(globalThis, { database, sqlite3: asSqlite3(database) });
  await require(path.resolve("models.ts")).ready;
  const runs = {};
  for (const name of names) {
    runs[name] = [];
    for (const shops of SHOPS) {
      fill(database, shops);
      Object.assign(tally, { statements: 0, rows: 0 });
      const ids = Array.from({ length: shops }, (_, at) => at + 1);
      const endpoint = require(path.resolve(`${name}.ts`)).answer;
      const answer = await endpoint({ body: { ids } }).then(JSON.stringify, (error) => `raised ${error}`);
      runs[name].push({ ...tally, answer: answer ?? "nothing" });
    }
  }
  process.stdout.write(JSON.stringify(runs), () => process.exit());
}

main(process.argv.slice(2));
