// The hooks that instrumented code calls. They count loop rounds, calls and the elements that built-ins touch.

const STOP = Symbol('a limit of the request was reached');
const meter = {};
let metering = false; // Whether a built-in was called from the flagged code.
let work = 0;
let mostWork = 0;

function beginMeter(limits) {
  Object.assign(meter, { limits, hits: 0, open: 0, depth: 0, repeats: 0, generated: 0, tests: 0, stopped: '' });
  Object.assign(meter, { madeSubject: false, branches: Object.create(null), previous: null });
  [metering, work, mostWork] = [false, 0, limits.work];
}

function stop(why) {
  meter.stopped ||= why;
  mostWork = -1; // Code that swallows the exception meets it again at the next hook.
  throw STOP;
}

function spend(amount) {
  if ((work += amount) > mostWork) stop('work');
}

function unmetered(action) {
  const before = metering;
  metering = false;
  try {
    return action();
  } finally {
    metering = before;
  }
}

function sizeOf(value) {
  if (typeof value === 'string' || Array.isArray(value) || ArrayBuffer.isView(value)) return value.length;
  if (value === null || typeof value !== 'object') return 0;
  return value instanceof Set || value instanceof Map ? value.size : ownKeys(value).length;
}

function* generate(items) {
  let count = 0;
  for (const item of items) {
    meter.generated = Math.max(meter.generated, ++count);
    spend(1);
    yield item;
  }
}

function comparedWith(probe, other) {
  const tag = typeof probe === 'function' && tags.get(probe);
  if (!tag?.probe) return;
  if (other === null || other === undefined) see(tag.key, 'tested');
  else if (typeof other === 'number' || typeof other === 'boolean' || isFieldName(other)) see(tag.key, 'literal', other);
  else if (tags.get(other)?.index === null && tag.index !== null) see(tag.key, 'literal', OUTER_TEXT);
}

const hooks = {
  hit() {
    spend(1);
    if (++meter.hits > meter.limits.hits) stop('hits');
    return true;
  },
  descend() {
    meter.depth = Math.max(meter.depth, ++meter.open);
    if (meter.open > meter.limits.depth) stop('depth');
    return hooks.hit();
  },
  done: (_, value) => value,
  returned: (_, value) => (meter.open--, value),
  repeated(_, value) {
    const likeness = unmetered(() => (Object(value) === value && sizeOf(value) > 8 ? `${sizeOf(value)}` : describe(value)));
    meter.repeats += meter.hits === 1 || likeness === meter.previous;
    meter.previous = likeness;
    return value;
  },
  generated(_, value) {
    if (value?.[Symbol.toStringTag] === 'Generator') return generate(value);
    meter.generated = Math.max(meter.generated, sizeOf(value));
    return value;
  },
  step(value) {
    if (++work > mostWork) stop('work');
    return value;
  },
  enter() {
    const before = metering;
    metering = true;
    work++;
    return before;
  },
  leave: (before, value) => ((metering = before), value),
  copied: (value) => (spend(sizeOf(value)), value),
  subject(value) {
    if (tags.has(value)) see(tags.get(value).key, 'subject'), (meter.madeSubject = true);
    return value;
  },
  branch(site, value) {
    meter.branches[2 * site + Boolean(hooks.peek(value))] = true;
    if (++meter.tests > meter.limits.tests) stop('tests');
    return value;
  },
  peek(value) {
    if (tags.has(value)) see(tags.get(value).key, 'tested');
    return value;
  },
  operands(left, right) {
    comparedWith(left, right), comparedWith(right, left);
    if (left == null || right == null) hooks.peek(left ?? right);
    return left == null || right == null ? [left, right] : [plainOf(left), plainOf(right)];
  },
  same(left, right) {
    [left, right] = hooks.operands(left, right);
    return left === right;
  },
  alike(left, right) {
    [left, right] = hooks.operands(left, right);
    return left == right;
  },
  switched(value, ...cases) {
    for (const each of cases) comparedWith(value, each);
    return plainOf(value);
  },
  typed(value) {
    if (tags.has(value)) see(tags.get(value).key, 'typed', '');
    return plainOf(value, 'tested');
  },
  keysOf(value) {
    if (tags.has(value)) see(tags.get(value).key, 'entries');
    return value;
  },
};

function patch(owner, names, replacement) {
  for (const name of names.split(' ')) {
    const value = replacement(owner[name], name);
    defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}

// Makes the named built-ins count: `cost` is given the receiver's size before the call, its arguments and its result.
function price(owner, names, cost) {
  patch(owner, names, (native) => function (...given) {
    if (!metering) return Reflect.apply(native, this, given);
    const size = typeof this === 'function' ? 0 : this.length;
    const result = Reflect.apply(native, this, given);
    spend(cost(size, given, result) || 0);
    return result;
  });
}

const { indexOf: nativeIndexOf, map: nativeMap } = Array.prototype;
const unprobed = (items) => (world.plain ? items : nativeMap.call(items, (each) => plainOf(each)));

patch(Array.prototype, 'includes indexOf lastIndexOf', (native, name) => function (item, ...rest) {
  if (!world.plain && this.length < 8 && !tags.has(this)) for (const each of this) comparedWith(item, each);
  const result = native.call(unprobed(this), plainOf(item), ...rest);
  if (metering) spend(name === 'lastIndexOf' ? this.length - result : nativeIndexOf.call(this, item) + 1 || this.length);
  return result;
});
price(Array.prototype, 'shift unshift reverse sort toSorted toReversed toSpliced with join fill', (size) => size);
price(Array.prototype, 'forEach map flatMap filter reduce reduceRight', (size) => size);
price(Array.prototype, 'concat flat', (_, given, result) => result.length);
price(Array.prototype, 'slice', (size, given, result) => {
  meter.generated = Math.max(meter.generated, size); // A helper may apply the cap itself, too late.
  return result.length;
});
price(Array.prototype, 'splice', (size, [start]) => (start < 0 ? -start : Math.max(0, size - start)));
price(String.prototype, 'includes indexOf lastIndexOf split replace replaceAll', (size) => size);
price(Array, 'from', (_, given, result) => result.length);
price(Object, 'keys values entries fromEntries', (_, given, result) => sizeOf(result));
price(Object, 'assign', (_, [, ...sources]) => sources.reduce((sum, each) => sum + sizeOf(each), 0));
price(JSON, 'stringify', (_, given, result) => result?.length);
patch(Object, 'keys values entries', (native) => (value) => native(hooks.keysOf(value)));
patch(Array, 'isArray', (native) => (value) => {
  if (tags.get(value)?.probe) see(tags.get(value).key, 'typed', 'list');
  return native(value);
});

// `new Set(items)` and `new Map(entries)` go through `add` and `set`, and so are counted by them.
for (const [owner, names] of [[Set.prototype, 'has add delete'], [Map.prototype, 'has get set delete']]) {
  patch(owner, names, (native) => function (key, value) {
    if (metering) work++;
    return native.call(this, typeof key === 'function' ? plainOf(key) : key, value);
  });
}
patch(Map, 'groupBy', (native) => (items, keyOf) => native.call(Map, items, (each, at) => plainOf(keyOf(each, at))));
