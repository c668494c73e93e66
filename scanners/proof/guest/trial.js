// Runs the loaded program on one request, and reports what happened.

const programs = Object.create(null);
let inputs = Object.create(null);

for (const [name, hook] of Object.entries(hooks)) globalThis[`__${name}__`] = hook;
globalThis.__library__ = library;
globalThis.__argument__ = (name) => make(name, null);
globalThis.__adopt__ = (cutOut) => {
  world.classes.push(cutOut.prototype);
  setPrototypeOf(cutOut.prototype, PROTOTYPES.dict);
  setPrototypeOf(cutOut, PROTOTYPES.statics);
  defineProperty(cutOut, Symbol.hasInstance, {
    value: (value) => (tags.has(value) ? isInstance({ key: cutOut.name })(value) : cutOut.prototype.isPrototypeOf(value)),
  });
};

// A name that the program does not define is an input.
globalThis.__load__ = (name, source, names) => {
  for (const each of names.filter((each) => !(each in globalThis))) {
    defineProperty(globalThis, each, {
      get: () => (each in inputs ? inputs[each] : (inputs[each] = unmetered(() => make(each, null)))),
      set: (value) => void (inputs[each] = value),
    });
  }
  programs[name] = new Function(`${source}\nreturn __main__;`);
};

globalThis.__run__ = (request) => {
  beginWorld(request);
  beginTable();
  beginMeter(request.limits);
  inputs = Object.create(null);
  let seed = 1;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const outcome = { error: 'an unsettled promise' };
  finish(() => programs[request.program]()()).then(
    (result) => Object.assign(outcome, { result, error: '' }),
    (error) => (outcome.error = error === STOP ? '' : error instanceof Error ? `${error.name}: ${error.message}` : 'an error'),
  );
  return () => report(outcome);
};

async function finish(start) {
  const result = await start();
  const kind = result?.[Symbol.toStringTag];
  if (kind !== 'Generator' && kind !== 'AsyncGenerator') return result;
  const items = [];
  if (kind === 'Generator') items.push(...result);
  else for await (const item of result) items.push(item);
  return items;
}

function report({ result, error }) {
  metering = false;
  const { stopped, hits, depth, repeats, generated } = meter;
  const reply = { error, stopped, work, hits, depth, repeats, generated, made_subject: meter.madeSubject };
  Object.assign(reply, { branches: ownKeys(meter.branches).map(Number), seen: world.seen });
  Object.assign(reply, { stubs: world.stubCalls, page_size: world.pageSize, rows_read: world.rowsRead });
  if (world.compare && !stopped) {
    mostWork = Infinity;
    reply.result = describe([result, changes(), world.stubLog]);
  }
  return JSON.stringify(reply);
}

// What the code did to its input.
function changes() {
  const changed = world.originals.filter(([value, was]) => describe(value) !== was).map(([value]) => [tags.get(value).key, value]);
  for (const value of Object.values(world.made)) {
    const { key, index, fields = {} } = tags.get(value);
    if (shapeOf(key).kind !== 'record') continue;
    const names = Object.getOwnPropertyNames(value).filter((name) => name !== NUMBER); // Being made is no change.
    for (const name of names) if (!(name in fields) || fields[name] !== value[name]) changed.push([index, name, value[name]]);
  }
  return changed.map((each) => describe(each)).sort();
}

function describe(value, path = []) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Object(value) !== value) return String(value);
  const tag = tags.get(value);
  if (tag && (typeof value === 'function' || Object.getPrototypeOf(value) === PROTOTYPES.record)) {
    return `<${tag.key.endsWith('[]') ? '' : tag.key} ${tag.index}>`;
  }
  if (typeof value === 'function') return 'function';
  if (path.length > 40 || nativeIndexOf.call(path, value) >= 0) return '...';
  const inner = (each) => describe(each, [...path, value]);
  if (Array.isArray(value)) return `[${Array.from(value, inner)}]`;
  if (value instanceof Set || value instanceof Map) return `${value[Symbol.toStringTag]}(${[...value].map(inner)})`;
  if (value instanceof Date || value instanceof RegExp) return String(value.valueOf());
  return `{${ownKeys(value).map((name) => `${name}:${inner(value[name])}`)}}`;
}
