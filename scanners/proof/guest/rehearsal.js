// Runs a generated vitest file on cut-out code, with stand-ins for vitest and for Node's modules.

function rehearse(program, imports, file) {
  const failed = new Error('failed');
  const mocks = new Map();
  let outcome = 'unsettled';
  const check = (holds) => {
    if (!holds) throw failed;
  };
  const standIns = {
    expect: (value) => ({ toBe: (other) => check(value === other), toBeLessThan: (other) => check(value < other) }),
    test: (_, body) => body().then(() => (outcome = 'passed'), (error) => (outcome = error === failed ? 'failed' : `${error}`)),
    vi: { resetModules() {}, doMock: (source, make) => mocks.set(source, make), stubGlobal: (name, value) => (globalThis[name] = value) },
    inspect: (value) => JSON.stringify(value),
    runInNewContext: (_, { action }) => action(),
    async __module__() {
      for (const [local, source, member] of imports) {
        const mock = mocks.has(source) ? await mocks.get(source)(() => ({})) : {};
        if (member in mock) globalThis[local] = mock[member];
      }
      return new Function('__adopt__', program)(() => {});
    },
  };
  new Function(...Object.keys(standIns), file)(...Object.values(standIns));
  return () => outcome;
}
