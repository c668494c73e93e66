// Makes input from shapes. A value whose shape is not known yet is a probe, which reports how the code uses it.

const GENERIC_METHODS = new Set('get all find first filter query execute list json parse'.split(' '));
const LIMIT_NAMES = new Set('limit take pageSize perPage batchSize Limit'.split(' '));
const LEAVES = new Set(['unknown', 'text', 'number', 'date']);
const NEVER_MADE = new Set(['then', 'toJSON', '__esModule']);
const INSTANCE = { key: 'this', index: null };
const tags = new WeakMap(); // For each made-up object: its key and index, and for a method the key of its owner.
const { keys: ownKeys, setPrototypeOf, defineProperty } = Object;

function tagged(value, key, index, probe = false) {
  tags.set(value, { key, index, probe });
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

function makeProbe(key, index) {
  const written = Object.create(null);
  const probe = new Proxy(function () {}.bind(), {
    get(_, name) {
      const tag = tags.get(probe);
      if (name === Symbol.toPrimitive) {
        return (hint) => (hint === 'number' ? (see(key, hint), 1) : plainOf(probe, hint === 'string' ? 'compared' : 'added'));
      }
      if (name === Symbol.iterator) return () => someElements(tag);
      if (name === Symbol.isConcatSpreadable) see(key, 'iterate');
      if (name === Symbol.hasInstance) return see(key, 'call'), isInstance(tag);
      if (typeof name === 'symbol' || NEVER_MADE.has(name)) return undefined;
      return name in written ? written[name] : read(tag, name);
    },
    set: (_, name, value) => (typeof name === 'string' && read(tags.get(probe), name), (written[name] = value), true),
    has: (_, name) => (isFieldName(name) ? see(key, 'field', name) : see(key, 'entry'), isFieldName(name)),
    apply: (_, self, given) => (see(key, 'call'), call(tags.get(probe), given)),
    construct: (_, given) => (see(key, 'call'), construct(tags.get(probe), given)),
  });
  return tagged(probe, key, index, true);
}

// A prototype that makes the fields an object lacks. Any record may be an instance of a class that was cut out.
function fallback(base, isRecord) {
  return new Proxy(base, {
    get(_, name, self) {
      const tag = tags.get(self) ?? INSTANCE;
      const owner = isRecord && name !== 'constructor' && world.classes.find((each) => Object.hasOwn(each, name));
      if (owner) return see(tag.key, 'field', name), Reflect.get(owner, name, self);
      if (isRecord && name === Symbol.iterator) return () => someElements(tag);
      if (isRecord && name === Symbol.toPrimitive) return () => textOf(tag.index);
      if (name === Symbol.hasInstance && tags.has(self)) return isInstance(tag);
      if (name in base || typeof name === 'symbol' || NEVER_MADE.has(name)) return Reflect.get(base, name, self);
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

function remember(owner, name, value) {
  Reflect.defineProperty(owner, name, { value, writable: true, enumerable: true, configurable: true });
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
function indexOf(value, depth = 4) {
  if (typeof value === 'string') return indexIn(value);
  if (typeof value === 'number') {
    return (world.walking || world.paging) && Number.isInteger(value) && value > 0 && value <= world.n + 1 ? value - 1 : null;
  }
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return null;
  if (tags.has(value)) return tags.get(value).index;
  if (value instanceof Date) return value > 0 && value % DAY === 0 ? value / DAY - 1 : null;
  if (!depth) return null;
  const inside = Reflect.ownKeys(value).filter((name) => name !== 'length' && !LIMIT_NAMES.has(name)).slice(0, 8);
  const parts = inside.map((name) => value[name]).sort((a, b) => (typeof a === 'number') - (typeof b === 'number'));
  return parts.map((each) => indexOf(each, depth - 1)).find((index) => index !== null) ?? null;
}

function field(owner, index, name, key = '.' + name) {
  const shape = shapeOf(key);
  const leadsOn = shape.kind === 'record' ? shape.nullable || owner === key : LEAVES.has(shape.kind);
  const value = make(key, leadsOn && isLink(key) ? successors(index ?? 0)[0] ?? world.n : index);
  if (typeof value === 'function') tags.get(value).owner = owner;
  return value;
}

function construct(tag, given) {
  const value = call(tag, given);
  return Object(value) === value ? value : tagged(Object.create(PROTOTYPES.record), tag.key + '()', indexOf(given));
}

// A stub's answer. It belongs to the record that the arguments name, as the result of a lookup would.
function call(tag, given) {
  return unmetered(() => {
    const name = tag.key.replace(/^\./, '');
    const [first] = given;
    if (tag.owner) {
      const form = typeof first === 'function' && !tags.has(first) ? 'callback' : given.length;
      see(tag.owner, 'method', `${name}/${first && typeof first === 'object' && !tags.has(first) && !Array.isArray(first) ? 'named' : form}`);
      if (/^(startsWith|endsWith|includes)$/.test(name) && isFieldName(first)) see(tag.owner, 'literal', first);
    }
    const prefix = tag.owner && GENERIC_METHODS.has(name) ? tag.owner.match(/[\w$]+/g).pop() : '';
    const key = `${prefix}${tag.key}()`.slice(-60);
    const count = (world.stubCalls[key] = (world.stubCalls[key] ?? 0) + 1);
    if (world.compare) world.stubLog.push([key, tag.index, given]);
    const options = given.filter((each) => each && typeof each === 'object' && !tags.has(each));
    const limits = LIMIT_NAMES.has(name) ? given : options.flatMap((each) => ownKeys(each).filter((at) => LIMIT_NAMES.has(at)).map((at) => each[at]));
    if (Number.isInteger(limits[0])) world.limit = limits[0];
    if (shapeOf(key).stream) return count <= world.n ? make(key, count - 1) : null;
    return make(key, (LIMIT_NAMES.has(name) ? null : indexOf(given)) ?? tag.index);
  });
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
  if (kind === 'last') return (world.links === 'chain' || world.links === 'diamond') && index >= world.n - 1;
  if (world.walking && shape.nullable && index >= world.n && (kind === 'record' || LEAVES.has(kind))) return null;
  if (LEAVES.has(kind)) return leaf(key, shape, index === null && world.walking ? 0 : index);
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
  if (shape.kind === 'date') return new Date(index === null ? 0 : (index + 1) * DAY);
  if (shape.kind === 'text' || world.plain) return textOf(index).repeat(shape.size === 'all' ? world.n : 1);
  return makeProbe(key, index);
}

function collection(key, shape, index) {
  let members = index === null || shape.size === 'all' ? range(world.n) : successors(index);
  if (key.endsWith('()')) members = queried(members, index);
  if (typeof shape.size === 'number') members = members.slice(0, shape.size);
  const elements = members.map((each) => make(elementKey(key), each));
  const entries = () => members.map((each, place) => [plainOf(make(key + '{}', each)), elements[place]]);
  const build = { list: () => elements, set: () => new Set(elements), map: () => new Map(entries()), dict: () => Object.fromEntries(entries()) };
  return tagged(setPrototypeOf(build[shape.kind](), PROTOTYPES[shape.kind]), key, index);
}

// The rows of a query: those from the cursor on when paging, and no more than its limit.
function queried(members, cursor) {
  if (world.paging) {
    const first = cursor === null ? -1 : cursor + (world.paging === 'strict');
    members = range(world.n).filter((row) => keyed('', row) >= first);
  }
  if (world.limit !== null) [members, world.pageSize, world.limit] = [members.slice(0, world.limit), world.limit, null];
  world.rowsRead += members.length;
  return members;
}
