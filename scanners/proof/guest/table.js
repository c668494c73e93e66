// The table behind the stubs: which rows a query gives, from a cursor on or until they have been dealt with.

const READ_ONLY = /\b(?:log|logger|sleep|commit|flush)\b/i;
const table = {};
const isStatement = (value) => typeof value === 'string' && /^\s*(?:select|with)\s/i.test(value);

function beginTable() {
  // `query` holds the calls made before the first rows came.
  Object.assign(table, { isStrict: world.paging === 'strict', cursor: undefined, query: Object.create(null), page: null, done: [] });
}

// Takes the limit, the cursor and the kind of bound from a query that is written in SQL.
function prepareQuery(text, given) {
  const values = given.flatMap((each) => (isLiteralObject(each) && !(each instanceof Date) ? Object.values(each) : each));
  const limit = /\blimit\s+(?:(\d+)|[$?:@])/i.exec(text);
  const place = values.findLastIndex((each) => Number.isInteger(each));
  if (limit && (limit[1] || place >= 0)) world.limit = limit[1] ? Number(limit[1]) : values.splice(place, 1)[0];
  table.cursor = indexAmong(values, 4);
  table.isStrict = world.paging === 'strict' || !/[<>]=|\bbetween\b/i.test(text);
}

// Any call but the query itself may deal with the rows that it names, or with all if it names none.
function tableCalled(name, given, rows) {
  const asked = `${name} ${describe(given)}`;
  if (table.page === null) table.query[asked] = true;
  else if (!table.query[asked] && !READ_ONLY.test(name)) {
    const named = table.page.filter((row) => rows.includes(row));
    for (const row of named.length ? named : table.page) table.done[row] = true;
  }
}

// The rows of a query, and no more than its limit.
function readTable(members, given) {
  if (world.paging === 'pending') members = range(world.n).filter((row) => !table.done[row]);
  else if (world.paging) {
    const cursor = table.cursor === undefined ? given : table.cursor;
    const first = cursor === null ? -1 : cursor + table.isStrict;
    members = range(world.n).filter((row) => keyed('', row) >= first);
  }
  if (world.limit !== null) [members, world.pageSize, world.limit] = [members.slice(0, world.limit), world.limit, null];
  world.rowsRead += members.length;
  return (table.page = members);
}
