// Makes input from shapes. A value whose shape is not known yet is a probe, which reports how the code uses it.

// Not sets, whose methods are patched to count.
const words = (text) => Object.setPrototypeOf(Object.fromEntries(text.split(' ').map((word) => [word, true])), null);
const GENERIC_METHODS = words('get all find first filter query execute list json parse');
const LIMIT_NAMES = words('limit take pageSize perPage batchSize Limit');
const LEAVES = words('unknown text number date');
const NEVER_MADE = words('then toJSON __esModule');
const ON_CYCLE = 2; // The record at which a lasso closes.
const NUMBER = '#';
const INSTANCE = { key: 'this', index: null };
const tags = new WeakMap(); // For each made-up object: its key and index, and for a method the key of its owner.
const { keys: ownKeys, setPrototypeOf, defineProperty } = Object;

function tagged(value, key, index) {
  tags.set(value, { key, index });
  return value;
}

// A probe stands for the text that takes its place if the code asks no more of it.
function plainOf(value, use = 'compared') {
  const tag = typeof value === 'function' && tags.get(value);
  if (!tag?.probe) return value;
  see(tag.key, use);
  return textOf(tag.index);
}

function read(tag, name) {
  if (/^\d+$/.test(name)) {
    see(tag.key, 'position', Number(name));
    return make(elementKey(tag.key), world.walking ? Number(name) - 1 : Number(name));
  }
  if (!isFieldName(name)) {
    see(tag.key, 'entry');
    return make(elementKey(tag.key), indexIn(name));
  }
  see(tag.key, name === 'length' ? 'length' : 'field', name);
  return name === 'length' ? 2 : field(tag.key, tag.index, name);
}

function* someElements(tag) {
  see(tag.key, 'iterate');
  for (const index of [0, 1]) yield make(elementKey(tag.key), index);
}

const isInstance = (tag) => (value) => value != null && Boolean(plainOf(make(`is ${tag.key.replace('.', '')}`, null), 'tested'));

// The handler of every probe. Its target is a function, so that a probe can be called, and holds its tag.
const PROBE = {
  get({ tag, written }, name, probe) {
    if (typeof name === 'string') return NEVER_MADE[name] ? undefined : written?.[name] ?? read(tag, name);
    if (name === Symbol.toPrimitive) return (hint) => primitiveOf(probe, hint);
    if (name === Symbol.iterator) return () => someElements(tag);
    if (name === Symbol.isConcatSpreadable) see(tag.key, 'iterate');
    return name === Symbol.hasInstance ? (see(tag.key, 'call'), isInstance(tag)) : undefined;
  },
  set(target, name, value) {
    if (typeof name === 'string') read(target.tag, name);
    (target.written ??= Object.create(null))[name] = value;
    return true;
  },
  has({ tag }, name) {
    see(tag.key, ...(isFieldName(name) ? ['field', name] : ['entry']));
    return isFieldName(name);
  },
  ownKeys: () => [],
  apply: ({ tag }, _, given) => (see(tag.key, 'call'), call(tag, given)),
  construct: ({ tag }, given) => (see(tag.key, 'call'), construct(tag, given)),
};

function primitiveOf(probe, hint) {
  if (hint !== 'number') return plainOf(probe, hint === 'string' ? 'compared' : 'added');
  see(tags.get(probe).key, 'number');
  return 1;
}

function nothing() {}

function makeProbe(key, index) {
  const target = nothing.bind();
  const probe = new Proxy(target, PROBE);
  tags.set(probe, (target.tag = { key, index, probe: true }));
  return probe;
}

// A prototype that makes the fields an object lacks. Any record may be an instance of a class that was cut out.
function fallback(base, isRecord) {
  return new Proxy(base, {
    get(_, name, self) {
      const tag = tags.get(self) ?? INSTANCE;
      const mayAdopt = isRecord && typeof name === 'string' && (tag.key === 'this' || !shapeOf('.' + name).own);
      const owner = mayAdopt && name !== 'constructor' && world.classes.find((each) => Object.hasOwn(each, name));
      if (owner) return see(tag.key, 'field', name), Reflect.get(owner, name, self);
      if (isRecord && name === Symbol.iterator) return () => someElements(tag);
      if (isRecord && name === Symbol.toPrimitive) return () => textOf(tag.index);
      if (name === Symbol.hasInstance && tags.has(self)) return isInstance(tag);
      if (name in base || typeof name === 'symbol' || NEVER_MADE[name]) return Reflect.get(base, name, self);
      const shape = shapeOf(tag.key);
      if (shape.size === 0 && shape.kind === 'dict') return undefined;
      if (Array.isArray(self) && /^-?\d+$/.test(name)) return undefined;
      if (shape.kind === 'dict' && indexIn(name) >= world.n && world.walking) return undefined;
      const value = unmetered(() => read(tag, name));
      if (isFieldName(name)) remember(self, name, value);
      return value;
    },
    has: (_, name) => name in base || (isRecord && isFieldName(name)),
  });
}

// A record's fields are made as they are read, so a copy of it would tell two versions apart by what each had read.
// Where versions are compared, a copy gets the record's number instead.
function remember(owner, name, value) {
  const enumerable = !(world.compare && Object.hasOwn(owner, NUMBER));
  Reflect.defineProperty(owner, name, { value, writable: true, enumerable, configurable: true });
  if (tags.has(owner)) (tags.get(owner).fields ??= Object.create(null))[name] = value;
}

const PROTOTYPES = {
  record: fallback({}, true),
  dict: fallback({}, false),
  stub: fallback(Object.create(Function.prototype), false),
  statics: fallback(Object.create(Function.prototype), true),
  list: fallback(Object.create(Array.prototype), false),
  set: fallback(Object.create(Set.prototype), false),
  map: fallback(Object.create(Map.prototype), false),
};

// The record that a value, or anything in it, came from.
function indexOf(value, depth) {
  if (typeof value === 'string') return indexIn(value);
  if (typeof value === 'number') {
    return (world.walking || world.paging) && Number.isInteger(value) && value > 0 && value <= world.n + 1 ? value - 1 : null;
  }
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return null;
  if (tags.has(value)) return tags.get(value).index;
  if (typeof value === 'function') return null;
  if (value instanceof Date) return value > 0 && value % DAY === 0 ? value / DAY - 1 : null;
  if (!depth) return null;
  if (Array.isArray(value)) return indexAmong(value, depth - 1);
  const parts = [];
  for (const name of Reflect.ownKeys(value)) if (!LIMIT_NAMES[name] && parts.length < 8) parts.push(value[name]);
  return indexAmong(parts, depth - 1);
}

// A number may be anything, so it counts only when nothing else names a record.
function indexAmong(values, depth) {
  let byNumber = null;
  for (let at = 0; at < values.length && at < 8; at++) {
    const index = indexOf(values[at], depth);
    if (index !== null && typeof values[at] !== 'number') return index;
    byNumber ??= index;
  }
  return byNumber;
}

// Every record that a value, or anything in it, came from.
function rowsIn(value, depth) {
  if (typeof value === 'function') return [indexOf(value, 0)];
  const isGroup = Array.isArray(value) || value instanceof Set;
  if (!isGroup && (!isLiteralObject(value) || value instanceof Date)) return [indexOf(value, 0)];
  const parts = isGroup ? [...value] : Reflect.ownKeys(value).map((name) => value[name]);
  return depth ? parts.flatMap((each) => rowsIn(each, depth - 1)) : [];
}

function field(owner, index, name, key = '.' + name) {
  const shape = shapeOf(key);
  const leadsOn = shape.kind === 'record' ? shape.nullable || owner === key : LEAVES[shape.kind];
  const value = make(key, leadsOn && isLink(key) ? successors(index ?? 0)[0] ?? world.n : index);
  if (typeof value === 'function') tags.get(value).owner = owner;
  return value;
}

function construct(tag, given) {
  const value = call(tag, given);
  return Object(value) === value ? value : tagged(Object.create(PROTOTYPES.record), tag.key + '()', indexAmong(given, 4));
}

// A stub's answer. It belongs to the record that the arguments name, as the result of a lookup would.
function call(tag, given) {
  const before = metering;
  metering = false;
  const name = (tag.name ??= tag.key.replace(/^\./, ''));
  const key = (tag.result ??= `${tag.owner && GENERIC_METHODS[name] ? tag.owner.match(/[\w$]+/g).pop() : ''}${tag.key}()`.slice(-60));
  const count = (world.stubCalls[key] = (world.stubCalls[key] ?? 0) + 1);
  if (tag.owner && !world.plain) seeMethod(tag.owner, name, given);
  if (world.compare) world.stubLog.push([key, tag.index, given]);
  const limit = LIMIT_NAMES[name] ? given[0] : limitIn(given[0]) ?? limitIn(given[1]) ?? limitIn(given[2]);
  if (Number.isInteger(limit)) world.limit = limit;
  const isQuery = world.paging && isStatement(given[0]);
  if (isQuery) prepareQuery(given[0], given.slice(1));
  if (world.paging === 'pending') tableCalled((tag.owner ?? '') + tag.key, given, [tag.index, ...rowsIn(given, 6)]);
  const index = isQuery ? table.cursor : LIMIT_NAMES[name] ? tag.index : indexAmong(given, 4) ?? tag.index;
  const result = shapeOf(key).stream ? (count <= world.n ? make(key, count - 1) : null) : make(key, index);
  metering = before;
  return result;
}

const isLiteralObject = (value) => value !== null && typeof value === 'object' && !tags.has(value) && !Array.isArray(value);
const limitIn = (options) => (isLiteralObject(options) ? options[ownKeys(options).find((name) => LIMIT_NAMES[name])] : undefined);

function seeMethod(owner, name, given) {
  const first = given[0];
  const form = typeof first === 'function' && !tags.has(first) ? 'callback' : isLiteralObject(first) ? 'named' : given.length;
  see(owner, 'method', `${name}/${form}`);
  if (/^(startsWith|endsWith|includes)$/.test(name) && isFieldName(first)) see(owner, 'literal', first);
  if (/^(indexOf|lastIndexOf)$/.test(name) && typeof first === 'string' && /^\W+$/.test(first)) see(owner, 'text');
}

function make(key, index) {
  const shape = shapeOf(key);
  const { kind } = shape;
  see(key, index === null ? 'outer' : 'inner');
  if (world.keys === 'random' && shape.options?.length && dice('?' + key, index, 3) === 0) {
    return shape.options[dice('!' + key, index, shape.options.length)];
  }
  if (kind === 'constant') return shape.value;
  if (kind === 'default') return undefined;
  if (shape.start && world.walking) index = world.links === 'chain' || world.links === 'diamond' ? world.n - 1 : ON_CYCLE;
  if (shape.link && world.walking) index = successors(index ?? 0)[0] ?? world.n;
  if (kind === 'last') return (world.links === 'chain' || world.links === 'diamond') && index >= world.n - 1;
  if (world.walking && shape.nullable && index >= world.n && (kind === 'record' || LEAVES[kind])) return null;
  if (LEAVES[kind]) return leaf(key, shape, index === null && world.walking ? 0 : index);
  if (kind === 'tuple') return range(shape.arity).map((place) => field(key, index, '', `${key}<${place}>`));
  if (kind === 'stub') return stub(key, index);
  const isElement = kind === 'record' && key.endsWith('[]') && index !== null;
  if (isElement && world.keys !== 'disjoint') index = keyed(key, index);
  if (kind !== 'record' && key.endsWith('()')) return collection(key, shape, index);
  // Lists of records share their elements, so that a search by identity can succeed.
  const identity = `${isElement && world.plain && !world.walking && world.keys !== 'disjoint' ? '' : key} ${index}`;
  const isNew = !(identity in world.made);
  const value = (world.made[identity] ??=
    kind === 'record' ? tagged(Object.create(PROTOTYPES.record), key, index) : collection(key, shape, index));
  if (isNew && world.compare && kind === 'record') value[NUMBER] = index;
  if (isNew && world.compare && kind !== 'record') world.originals.push([value, describe(value)]);
  return value;
}

function stub(key, index) {
  const made = function (...given) {
    return (new.target ? construct : call)(tags.get(made), given);
  };
  return tagged(setPrototypeOf(made, PROTOTYPES.stub), key, index);
}

const DAY = 86400000;

function leaf(key, shape, at) {
  const index = at === null ? null : keyed(key, at);
  if (shape.kind === 'number') return index === null || /^[\w$]+$/.test(key) ? world.n : index + 1;
  if (shape.kind === 'date') return new Date(index === null ? shape.later ?? 0 : (index + 1) * DAY);
  if (shape.kind === 'text' || world.plain) return textOf(index).repeat(shape.size === 'all' ? world.n : 1);
  return makeProbe(key, index);
}

function collection(key, shape, index) {
  let members = index === null || shape.size === 'all' ? range(world.n) : successors(index);
  if (key.endsWith('()') || (world.paging && key === '.rows')) members = readTable(members, index);
  if (typeof shape.size === 'number') members = members.slice(0, shape.size);
  const elements = members.map((each) => make(elementKey(key), each));
  const entries = () => members.map((each, place) => [plainOf(make(key + '{}', each)), elements[place]]);
  const build = { list: () => elements, set: () => new Set(elements), map: () => new Map(entries()), dict: () => Object.fromEntries(entries()) };
  return tagged(setPrototypeOf(build[shape.kind](), PROTOTYPES[shape.kind]), key, index);
}
