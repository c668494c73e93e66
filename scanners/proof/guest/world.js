// What one run knows: its request, how its records link up, and what the code was seen to do with them.
// An index says which record a value belongs to. It is null for values outside every collection, such as a parameter.

const OUTER_TEXT = 'k';
const IDENTITY = /(?:\.(?:_?id|pk|key|name|uuid|slug|code|from_?|source|src)|<0>|\{\}|\[\]|\))$/;
const NO_SHAPE = { kind: 'unknown' };
const world = {};

function beginWorld(request) {
  Object.assign(world, request, {
    shapes: Object.setPrototypeOf(request.shapes, null),
    walking: request.links !== 'pairs' && request.links !== 'tree',
    seen: [],
    known: Object.create(null),
    stubCalls: Object.create(null),
    stubLog: [],
    made: Object.create(null),
    originals: [],
    classes: [],
    limit: null,
    pageSize: 0,
    rowsRead: 0,
  });
}

const shapeOf = (key) => world.shapes[key] ?? NO_SHAPE;
const range = (size) => Array.from({ length: size }, (_, index) => index);
const textOf = (index) => (index === null ? OUTER_TEXT : 'k' + String(index).padStart(5, '0'));
const isLink = (key) => world.walking && !IDENTITY.test(key);
const isFieldName = (name) => typeof name === 'string' && name !== OUTER_TEXT && indexIn(name) === null;
const elementKey = (key) => (key.endsWith('[][][]') ? key : key + '[]'); // Folded: nested data has few shapes.

function indexIn(text) {
  const found = text.length > 5 && /[kK](\d{5,})/.exec(text);
  return found ? Number(found[1]) : null;
}

function see(key, use, detail = null) {
  if (world.plain) return;
  const details = ((world.known[key] ??= Object.create(null))[use] ??= Object.create(null));
  details[typeof detail === 'string' ? detail : ' ' + detail] ??= world.seen.push([key, use, detail]);
}

function successors(index) {
  if (world.links === 'pairs') return index < 8 * world.n ? [2 * index + 1, 2 * index + 2] : []; // A few levels deep.
  const ahead = {
    tree: [2 * index + 1, 2 * index + 2],
    chain: [index + 1],
    diamond: [index + 1, index + 2],
    self: [index],
    ring: [(index + 1) % 2],
    lasso: [index < 4 ? index + 1 : 2],
  }[world.links];
  return ahead.filter((each) => each < world.n);
}

function dice(key, index, sides) {
  const text = `${world.seed} ${key} ${index}`;
  let hash = 2166136261;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
  return (Math.imul(hash ^ (hash >>> 15), 2654435761) >>> 12) % sides;
}

// The index whose value a leaf takes, which decides what it is equal to.
function keyed(key, index) {
  if (world.walking && key === '.id') return index; // Two records of one walk never share a primary key.
  if (world.keys === 'tied') return 0;
  if (world.keys === 'disjoint') return index + 10000 * (1 + dice(key, null, 997));
  return world.keys === 'random' ? dice(key, index, (world.n >> 1) + 2) : index;
}
