// Stand-ins for library helpers that run the caller's own callbacks, or that its loops depend on.

const valuesOf = (items) => (items == null ? [] : Array.isArray(items) ? items : tags.get(items)?.probe ? [...items] : Object.values(items));
const counted = (value) => (metering ? hooks.step(value) : value);
const matches = (item, wanted) => ownKeys(wanted).every((name) => plainOf(item[name]) === plainOf(wanted[name]));
// What lodash makes of a callback, a field's name or an object to match.
const picker = (how) => (typeof how === 'function' ? how : (item) => counted(how == null ? item : typeof how === 'object' ? matches(item, how) : item[how]));
const byArray = (method) => (items, how) => valuesOf(items)[method](picker(how));
const paired = (same) => (left, right) => hooks.step(same(left, right));

function uniqWith(items, same) {
  const kept = [];
  for (const item of items) if (!kept.some((other) => paired(same)(item, other))) kept.push(item);
  return kept;
}

function grouped(items, how, add) {
  const [groups, keyOf] = [{}, picker(how)];
  for (const item of valuesOf(items)) {
    const key = String(keyOf(item));
    groups[key] = add(groups[key], item);
  }
  return groups;
}

const sumBy = (items, how) => valuesOf(items).reduce((sum, item) => sum + Number(picker(how)(item)), 0);
const bestBy = (sign) => (items, how) =>
  valuesOf(items).reduce((best, item) => (best === undefined || sign * (picker(how)(item) - picker(how)(best)) > 0 ? item : best), undefined);

function orderBy(items, how, directions) {
  const [keys, signs] = [how, directions].map((each) => (Array.isArray(each) ? each : [each]));
  const order = (left, right) => (left < right ? -1 : left > right ? 1 : 0);
  return valuesOf(items).toSorted((a, b) => keys.reduce((found, key, at) => found || order(picker(key)(a), picker(key)(b)) * (signs[at] === 'desc' ? -1 : 1), 0));
}

const lodash = {
  ...Object.fromEntries(['map', 'flatMap', 'filter', 'find', 'findIndex', 'some', 'every'].map((name) => [name, byArray(name)])),
  forEach: (items, visit) => (Array.isArray(items) || tags.get(items)?.probe ? valuesOf(items).forEach(visit) : Object.entries(items ?? {}).forEach(([key, item]) => visit(item, key))),
  each: (items, visit) => lodash.forEach(items, visit),
  reduce: (items, ...rest) => valuesOf(items).reduce(...rest),
  includes: (items, item) => valuesOf(items).includes(item),
  indexOf: (items, item) => valuesOf(items).indexOf(item),
  has: (owner, name) => owner != null && Object.hasOwn(owner, name),
  keys: (owner) => Object.keys(owner),
  values: (owner) => valuesOf(owner).slice(),
  concat: (...lists) => [].concat(...lists),
  flatten: (lists) => [...lists].flat(),
  uniq: (items) => [...new Set(items)],
  union: (...lists) => [...new Set(lists.flat())],
  sortBy: (items, ...how) => orderBy(items, how.length ? how.flat() : [undefined]),
  orderBy,
  ...{ sum: sumBy, sumBy, max: bestBy(1), maxBy: bestBy(1), min: bestBy(-1), minBy: bestBy(-1) },
  keyBy: (items, how) => grouped(items, how, (_, item) => item),
  countBy: (items, how) => grouped(items, how, (count = 0) => count + 1),
  groupBy: (items, how) => grouped(items, how, (group = [], item) => (group.push(item), group)),
  isEqual: (left, right) => unmetered(() => describe(left) === describe(right)),
  isArray: (value) => Array.isArray(value),
  isString: (value) => typeof hooks.typed(value) === 'string',
  isObject: (value) => value !== null && typeof hooks.typed(value) === 'object',
  uniqWith,
  unionWith: (...lists) => uniqWith(lists.slice(0, -1).flatMap((items) => [...items]), lists.at(-1)),
  differenceWith: (items, others, same) => items.filter((item) => !others.some((other) => paired(same)(item, other))),
  intersectionWith: (items, others, same) => items.filter((item) => others.some((other) => paired(same)(item, other))),
};

function pathStyle(separator, root) {
  const text = (path) => String(plainOf(path, 'text'));
  return {
    sep: separator,
    join: (...parts) => parts.map(text).join(separator),
    resolve: (...parts) => (parts.at(-1) === '..' ? pathStyle(separator, root).dirname(parts[0]) : parts.map(text).join(separator)),
    basename: (path) => text(path).split(separator).pop(),
    dirname(given) {
      const path = text(given);
      const top = root.exec(path)?.[0] ?? '';
      const cut = path.lastIndexOf(separator);
      return cut >= top.length ? path.slice(0, cut) : top || '.';
    },
  };
}

const posix = pathStyle('/', /^\//);
const win32 = pathStyle('\\', /^[A-Z]:\\/);
const dirname = (path) => (/^[A-Z]:\\/.test(plainOf(path, 'text')) ? win32 : posix).dirname(path);
const LIBRARIES = {
  lodash,
  path: { ...posix, dirname },
  react: {
    useMemo: (compute) => compute(),
    useCallback: (callback) => callback,
    useEffect: (effect) => void effect(),
    memo: (component) => component,
  },
  vue: { computed: (compute) => ({ get value() { return compute(); } }), ref: (value) => ({ value }) },
};

// What an import stands for: a stand-in where there is one, else a stub.
function library(name, member, local) {
  const members = LIBRARIES[name];
  if (member) return members[member] ?? make(local, null);
  return new Proxy(members, { get: (_, each) => members[each] ?? field(local, null, String(each)) });
}

// A component that was cut out is rendered at once. As under an error boundary, its failure is its own.
function element(tag, properties) {
  if (typeof tag !== 'function' || tags.has(tag)) return { tag, properties };
  try {
    return { tag, properties, rendered: unmetered(() => tag(properties)) };
  } catch (error) {
    if (error === STOP) throw error;
    return { tag, properties, failed: error?.name };
  }
}

const silent = new Proxy({}, { get: () => () => {} });
Object.assign(globalThis, { _jsx: element, _jsxs: element, _createElement: element, _Fragment: 'fragment', console: silent });
globalThis.structuredClone = (value) => (Array.isArray(value) ? value.slice() : Object.assign({}, value));
