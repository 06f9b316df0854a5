import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {read} from './read';

const LOOP = 'for (int i = 0; i < n; ++i) y[i] = x[i];';
const inHost = (code, before = '') => ({
  'a.cpp': `${before}\nvoid run(float* y, float* x, int n, int m) {\n${code}\n}`,
});

async function regionsOf(code, before) {
  const model = await read(inHost(code, before));
  expect(model.diagnostics).toEqual([]);
  return {...model, kernels: model.symbols.filter(({role}) => role === 'kernel')};
}

describe('a region is a kernel', () => {
  test.each([
    ['continued', '#pragma omp target \\\n teams loop'],
    ['nested', '#pragma omp target\n#pragma omp teams distribute'],
    ['below an if', 'if (m) return; else\n#pragma acc kernels'],
    ['written by _Pragma', 'OFFLOAD', '#define OFFLOAD _Pragma("omp target teams loop")'],
    [
      'written by a macro from its arguments',
      'ACC(parallel loop)',
      '#define SAY(x) _Pragma(#x)\n#define ACC(x) SAY(acc x)',
    ],
    [
      'chosen by a metadirective',
      '#pragma omp metadirective when(device={kind(gpu)}: target teams loop) otherwise(for)',
    ],
    ["beside a CPU's directive", '#ifdef GPU\n#pragma omp target teams loop\n#else\n#pragma omp parallel for\n#endif'],
  ])('%s', async (_, directive, before) => {
    const model = await regionsOf(`${directive}\n${LOOP}\nx[0] = 1;`, before);
    expect(model.kernels).toMatchObject([
      {name: 'run', params: [{name: 'y', access: 'write'}, {name: 'x', access: 'read'}, {name: 'n'}]},
    ]);
    expect(model.launches).toHaveLength(1);
  });

  test('of each dialect that has a directive for it', async () => {
    const code = `#if ACC\n#pragma acc parallel loop\n#elif OMP\n#pragma omp target teams loop\n#endif\n${LOOP}`;
    expect((await regionsOf(code)).kernels.map(({through}) => through)).toEqual(['acc parallel', 'omp target']);
  });

  test.each([
    'omp parallel for',
    'omp target data map(x[:n])',
    'omp target update to(x[:n])',
    'acc data copy(x)',
    'acc loop',
    'acc parallel loop self',
    'omp target device(ancestor: 1)',
  ])('and `%s` is none', async (directive) =>
    expect((await regionsOf(`#pragma ${directive}\n${LOOP}`)).kernels).toEqual([]),
  );

  test('that the comment above its directive describes', async () => {
    const {kernels} = await regionsOf(`m++;\n// Copies.\n#pragma omp target if(m)\n${LOOP}`);
    expect(kernels[0].doc.text).toBe('Copies.');
  });

  test('and leaves the hash of its function as it is without directives', async () => {
    const hashOf = async (code) => (await regionsOf(code)).symbols.find(({role}) => role === 'host').bodyHash;
    expect(await hashOf(`#pragma acc parallel loop reduction(+:m)\n${LOOP}`)).toBe(await hashOf(LOOP));
  });
});

describe('its launch', () => {
  test.each([
    ['omp target teams loop num_teams(4 : m) thread_limit(TILE)', {grid: 'm', threadsPerBlock: 64, range: 'n'}],
    ['omp target teams distribute collapse(2)', {range: 'n, m - 1'}],
    ['acc parallel loop num_gangs(m) num_workers(2) vector_length(32)', {grid: 'm', threadsPerBlock: 64}],
    ['acc parallel loop num_workers(4)', {block: "compiler's choice, 4"}],
    ['acc parallel loop worker vector_length(32)', {block: "32, compiler's choice"}],
    ['acc parallel loop num_gangs(m, 2) async(m + 1)', {grid: 'm, 2', stream: 'm + 1'}],
    ['acc kernels loop gang(8, static: 4) async', {grid: '8', stream: 'acc_async_noval'}],
    ['omp target parallel for thread_limit(32) num_threads(64)', {block: 'min(64, 32)'}],
    ['acc kernels', {range: 'n'}],
    ['omp target parallel for num_threads(8, 4)', {threadsPerBlock: 8}],
    ['omp target parallel for num_threads(64) if(parallel: m)', {block: '(m) ? 64 : 1'}],
    ['omp target thread_limit(256)\n#pragma omp teams loop thread_limit(64)', {threadsPerBlock: 64}],
    ['omp target\n#pragma omp metadirective when(device={kind(gpu)}: teams loop num_teams(8))', {grid: '8'}],
    [
      'acc parallel loop vector_length(32) device_type(nvidia) vector_length(128) collapse((2))',
      {block: '128', range: 'n, m - 1'},
    ],
    ['acc serial loop', {grid: '1', threadsPerBlock: 1}],
    ['acc parallel loop tile(32, 8)', {range: 'n, m - 1'}],
    ['acc kernels loop gang(num: 8) vector(16)', {grid: '8', block: '16'}],
  ])('%s', async (directive, launch) => {
    const code = `#pragma ${directive}\nfor (int i = 0; i < n; ++i) { for (int j = 1; j < m; j++) y[i] += x[j]; }`;
    expect((await regionsOf(code, '#define TILE 64')).launches).toMatchObject([launch]);
  });

  test('has the range of a loop that is all its block holds', async () => {
    const rangeOf = async (rest) =>
      (await regionsOf(`#pragma acc parallel\n{\n#pragma acc loop\n${LOOP} ${rest}}`)).launches[0].range;
    expect([await rangeOf(''), await rangeOf('y[0] = 1;')]).toEqual(['n', undefined]);
  });

  test('has the condition of an if clause', async () => {
    const explain = await askerOf(inHost(`#pragma omp target parallel for if(parallel: m) if(target: n > 9)\n${LOOP}`));
    expect(explain('run').runs).toEqual(['run when n > 9']);
  });

  test('changes what it reduces', async () => {
    const sum = 'int sum = 0;\n#pragma acc parallel loop reduction(+:sum)\nfor (int i = 0; i < n; ++i) sum += x[i];';
    const {kernels} = await regionsOf(`${sum}\nif (sum) {\n#pragma acc serial\ny[0] = 1;\n}`);
    expect(kernels.map(({uses}) => uses)).toEqual([['reduction'], []]);
  });
});

test('its parameters are the arrays that it touches, global ones too, with how they are moved', async () => {
  const code =
    '#pragma acc data copyin(x[0:n]) copy(total)\n{\n#pragma acc parallel present(y)\n{ y[0] = x[0]; add(); }\n}';
  const {kernels} = await regionsOf(code, 'float total[4];\nvoid add() {\n#pragma acc atomic\ntotal[0]++;\n}');
  expect(kernels[0].params.map(({name, access, attributes}) => `${name} ${access} ${attributes}`)).toEqual([
    'y write present',
    'x read copyin on data',
    'total read-write copy on data',
  ]);
  expect(kernels[0].uses).toEqual(['atomic']);
});

test.each([
  ['#pragma omp declare target\nvoid f() {}\n#pragma omp end declare target\nvoid g() {}', 'host-device'],
  [
    '#pragma omp begin declare target device_type(nohost)\nvoid f() {}\n#pragma omp end declare target\nvoid g() {}',
    'device',
  ],
  ['void g() {}\nvoid f() {}\n#pragma omp declare target enter(f)', 'host-device'],
  ['#pragma acc routine seq\nvoid f() {}\nvoid g() {}', 'host-device'],
  ['#pragma acc routine(f) vector\nvoid g() {}\nvoid f() {}', 'host-device'],
])('%j makes a device function', async (code, role) => {
  const {symbol} = await read({'a.c': code});
  expect([symbol('f').role, symbol('g').role]).toEqual([role, 'host']);
});

test('a directive of another #if branch is no part of a region', async () => {
  const own = '#pragma omp target teams loop';
  const {kernels} = await regionsOf(
    `#ifdef GPU\n${own}\n#else\n#pragma omp parallel for num_threads(4)\n#endif\n${LOOP}`,
  );
  expect(kernels[0].directives).toEqual([own]);
});

test.each([
  ['omp target teams loop map(tofrom: m) reduction(+: m)', 'm += x[i];', 'm read-write map(tofrom) reduction(+)'],
  ['omp target map(from: m)', 'm = x[i];', 'm write map(from)'],
  ['acc kernels loop', 'm = max(m, x[i]);', 'm read-write undefined'],
  ['acc parallel loop pcopy(m)', 'm = x[i];', 'm write pcopy'],
  ['omp target defaultmap(tofrom: scalar)', 'm += x[i];', 'm read-write undefined'],
  ['omp target teams loop lastprivate(m)', 'm = x[i];', 'm write lastprivate'],
  ['acc parallel loop', 'm = x[i];', 'm undefined undefined'],
  ['omp target', 'x[i] = step;', 'step undefined undefined'],
])('a number under `%s`, in `%s`', async (directive, statement, expected) => {
  const {kernels} = await regionsOf(`#pragma ${directive}\nfor (int i = 0; i < n; ++i) ${statement}`, 'float step;');
  expect(kernels[0].params.map(({name, access, attributes}) => `${name} ${access} ${attributes}`)).toContain(expected);
});

test('a bound that the build chooses among several has no value', async () => {
  const sizes = '#ifdef MINI\n#define N 32\n#endif\n#ifdef LARGE\n#define N 1024\n#endif';
  const {launches} = await regionsOf('#pragma acc parallel loop\nfor (int i = 0; i < N; ++i) y[i] = 0;', sizes);
  expect([launches[0].range, launches[0].values]).toEqual(['N', undefined]);
});

test('nested loops that each give a size are said to, and their clauses count', async () => {
  const {launches, kernels} = await regionsOf(`#pragma acc kernels loop gang(32) vector(16)
    for (int i = 0; i < n; ++i) {\n#pragma acc loop gang(16) vector(32) reduction(+: m)\nfor (int j = 0; j < n; ++j) m += x[j]; }`);
  expect([launches[0].grid, launches[0].block]).toEqual(['set in several places', 'set in several places']);
  expect(kernels[0].params.find(({name}) => name === 'm').attributes).toBe('reduction(+)');
});

const paramsOf = async (code, before) =>
  (await regionsOf(code, before)).kernels[0].params.map(({name, attributes}) => [name, attributes].join(' ').trim());

test.each([
  ['acc parallel loop', 'for (i = 0; i < n; i++) for (j = 0; j < i; j++) y[i] += j;', ['y', 'n']],
  ['omp target teams loop private(m, j)', 'for (i = 0; i < n; i++) { m = i; y[i] = m; }', ['y', 'n']],
  ['omp target', '{ y[0] = i; for (i = 0; i < n; i++) y[i]++; }', ['y', 'n', 'i']],
  ['omp target', '{ y[0] = m;\n#pragma omp parallel private(m)\n{ m = 1; } }', ['y', 'm private']],
  ['omp target map(from: i)', 'for (i = 0; i < n; i++) y[i]++;', ['y', 'n', 'i map(from)']],
])('what is private is no parameter, under `%s` in %j', async (directive, code, params) =>
  expect(await paramsOf(`int i, j;\n#pragma ${directive}\n${code}`)).toEqual(params),
);

test.each([
  ['#pragma acc enter data copyin(x[:n])', 'x present, copyin on enter data'],
  ['#pragma acc data copy(x[:n])', 'x present, copy on data'],
  [
    '#if A\n#pragma acc data copyin(x)\n#else\n#pragma acc data copy(x)\n#endif',
    'x present, copyin on data or copy on data',
  ],
  ['#pragma acc enter data copyin(x[:n])\n#pragma acc exit data delete(x)', 'x present'],
  ['if (m) {\n#pragma acc enter data copyin(x[:n])\n}', 'x present'],
])('a region below %j', async (data, x) =>
  expect(await paramsOf(`${data}\n#pragma acc parallel loop present(x)\n${LOOP}`)).toContain(x),
);

test("a number that OpenACC's data directive holds is written for all to see", async () => {
  const {kernels} = await regionsOf('#pragma acc data copy(m)\n#pragma acc serial\nm = x[0];');
  expect(kernels[0].params.at(-1)).toMatchObject({name: 'm', access: 'write'});
});

test("a variable that only a macro's other definition names is a parameter", async () => {
  const macros = '#if FIXED\n#define PICK(a, b) a\n#else\n#define PICK(a, b) b\n#endif\n#define BOUND PICK(64, n)';
  const code = '#pragma acc parallel loop\nfor (int i = 0; i < BOUND; ++i) y[i] = 0;';
  expect(await paramsOf(code, macros)).toEqual(['y', 'n']);
});

test.each([
  ['i = 1; i < n - 1', 'n - 2'],
  ['i = 0; i <= n - 1', 'n'],
  ['i = 2; i <= n + 4', 'n + 3'],
  ['i = 1; i < n * -1', 'n * -1 - 1'],
  ['i = m; i <= n', 'n - m + 1'],
])('the range of `%s`', async (head, range) =>
  expect((await regionsOf(`#pragma acc parallel loop\nfor (int ${head}; i++) y[i] = 0;`)).launches).toMatchObject([
    {range},
  ]),
);

test('a self clause keeps a region on the host while it holds', async () => {
  const explain = await askerOf(inHost(`#pragma acc parallel loop self(m)\n${LOOP}`));
  expect(explain('run').runs).toEqual(['run when not m']);
});

test('a makefile that is named after a platform is no source', async () => {
  const {files} = await read({
    ...inHost(''),
    'make.defs.cuda': 'CC = nvcc',
    'Makefile.hip': 'CC = hipcc',
    'make.cu': '',
  });
  expect(files.map(({path}) => path)).toEqual(['a.cpp', 'make.cu']);
});

test('a loop whose head the build chooses has no range', async () => {
  const heads = '#if A\nfor (int i = 0; i < n; i++)\n#else\nfor (int i = 0; i < m; i++)\n#endif';
  expect((await regionsOf(`#pragma acc parallel loop\n${heads}\ny[i] = 0;`)).launches[0].range).toBeUndefined();
});

test('a number of threads that only one of two parallel regions has is no block', async () => {
  const {launches} = await regionsOf(
    `#pragma omp target teams\n{\n#pragma omp parallel for num_threads(8)\n${LOOP}\n#pragma omp parallel for\n${LOOP}\n}`,
  );
  expect(launches.map(({block}) => block)).toEqual([undefined]);
});

test.each([
  ['a macro of a generated header', 'OFFLOAD("omp target teams distribute map(from: y[:n])")'],
  ['a backslash and a space', '#pragma omp target teams distribute \\ \n map(from: y[:n])'],
])('a directive that is written with %s is read', async (_, directive) => {
  const {kernels, launches} = await regionsOf(`${directive}\n${LOOP}`);
  expect([kernels.length, launches[0].range, kernels[0].params[0].attributes]).toEqual([1, 'n', 'map(from)']);
});

test('a message that starts like a directive is none', async () => {
  expect((await regionsOf(`LOG("omp target failed"); ${LOOP}`)).kernels).toEqual([]);
});

test('an array with no declaration is a gap', async () => {
  const {kernels} = await regionsOf('#pragma acc parallel loop copy(w[0:n])\nfor (int i = 0; i < n; ++i) w[i] = x[i];');
  expect(kernels[0].incomplete.params).toContain('no declaration of `w`');
});

test('a size that a call has set is not said to have only its first value', async () => {
  const {launches} = await regionsOf(
    'int rows = 1; scanf("%d", &rows);\n#pragma acc parallel loop\nfor (int i = 0; i < rows; ++i) y[i] = 0;',
  );
  expect(launches[0].values).toContain('rows = <set by a call>');
});

test.each(['omp target device_type(host)', 'omp target device(omp_initial_device)', 'omp target variant dispatch'])(
  '%s stays on the host',
  async (directive) => {
    expect((await regionsOf(`#pragma ${directive}\n${LOOP}`)).kernels).toEqual([]);
  },
);

test.each([
  ['omp target teams loop\n#pragma omp unroll partial(4)', 'range'],
  ['omp target teams loop collapse(1 + 1)', 'range'],
  ['acc parallel loop device_type(host) num_gangs(4)', 'grid'],
])('%s has no known %s', async (directive, setting) => {
  expect((await regionsOf(`#pragma ${directive}\n${LOOP}`)).launches.map((launch) => launch[setting])).toEqual([
    undefined,
  ]);
});

test("a region survives another build's directives around it and on its prototype", async () => {
  const routine = '#ifdef ACC\n#pragma acc routine\n#endif\nvoid run(float* y, float* x, int n, int m);';
  expect((await regionsOf(`#pragma omp target\n${LOOP}`, routine)).kernels).toHaveLength(1);
  const nested = `#ifdef ACC\n#pragma acc parallel\n#endif\n{\n#ifdef OMP\n#pragma omp target teams loop\n#endif\n${LOOP}\n}`;
  expect((await regionsOf(nested)).launches.map(({range}) => range)).toEqual([undefined, 'n']);
});

test.each([
  ['struct { int x; } v;\n#pragma omp target\nv.x = n;', 'write'],
  ['int v;\n#pragma omp target map(always: v)\nv = n;', 'write'],
  ['int v;\n#pragma omp target map(always, to: v)\nv = n;', undefined],
])('%s gives v the access %s', async (code, access) => {
  expect((await regionsOf(code)).kernels[0].params.find(({name}) => name === 'v').access).toBe(access);
});

test('a reduction into a private variable is no output', async () => {
  const code = `int s;\n#pragma acc parallel private(s)\n{ s = 0;\n#pragma acc loop reduction(+: s)\nfor (int i = 0; i < n; ++i) s += x[i];\ny[0] = s; }`;
  expect((await regionsOf(code)).kernels[0].params.map(({name}) => name)).not.toContain('s');
});

test("declare target nests, and a routine's own clauses name no function", async () => {
  const before = `#pragma omp begin declare target\n#pragma omp begin declare target\nvoid one() {}\n#pragma omp end declare target
void two() {}\n#pragma omp end declare target\nvoid three() {}\n#pragma acc routine gang(dim: 2)\nvoid four() {}`;
  const {symbols} = await regionsOf('', before);
  expect(symbols.filter(({role}) => role === 'host-device').map(({name}) => name)).toEqual(['one', 'two', 'four']);
});

test('a function whose region only calls what it is given says so', async () => {
  const explain = await askerOf({
    'a.cpp': `template <class F> void each(int n, F body) {
#pragma omp target teams loop
  for (int i = 0; i < n; i++) body(i);
}
void run(float* a, int n) { each(n, [=](int i) { a[i] = 0; }); }`,
  });
  expect(explain('each').text).toContain('Whichever kernel is in `body`');
  expect(explain('a.cpp#run').runs).toHaveLength(1);
});

test('a region has no directive of another #if branch, and a variable that it changes is not known after it', async () => {
  const {kernels, launches} = await regionsOf(`int count = 0;
#ifdef GPU
#pragma omp target teams map(count) thread_limit(64)
#endif
{
#ifdef GPU
#pragma omp distribute parallel for num_threads(32)
#else
#pragma omp parallel for reduction(+: count)
#endif
for (int i = 0; i < n; ++i) count = i;
}
#pragma omp target teams loop
for (int i = 0; i < count; ++i) y[i] = 0;`);
  expect(kernels[0].uses).toEqual([]);
  expect(launches).toMatchObject([{threadsPerBlock: 32}, {values: ['count = 0', 'count = <set by a call>']}]);
});

test("a directive's macro names no variable, a stride divides the range, and C's complex numbers are read", async () => {
  const before = `#define SAY(x) #x
#ifdef ACC\n#define acc(x) _Pragma(SAY(acc x))\n#else\n#define acc(x)\n#endif
float* other;\nvoid update() { other[0] = 1; }`;
  const code =
    'float complex* z = 0;\nacc(parallel loop)\nfor (int i = 1; i < n; i += 32) { acc(atomic update) z[i] += 1; }';
  const {kernels, launches} = await regionsOf(code, before);
  expect(kernels[0].params.map(({name}) => name).sort()).toEqual(['n', 'z']);
  expect(launches[0].range).toBe('ceil((n - 1) / 32)');
});

test('a global pointer to rows is a parameter, and a constant that decides an if constexpr is not unused', async () => {
  const code =
    'constexpr bool fast = true;\n#pragma acc parallel loop\nfor (int i = 0; i < n; i = i + 2) if constexpr (fast) rows[i][0] = 1;';
  const {kernels, launches} = await regionsOf(code, 'extern float (*rows)[3];');
  expect(Object.fromEntries(kernels[0].params.map(({name, access}) => [name, access]))).toEqual({rows: 'write'});
  expect(launches[0].range).toBe('ceil(n / 2)');
});

test("what a rival branch declares is not a directive's statement", async () => {
  const {kernels} = await regionsOf(
    `#if OMP\n#pragma omp target teams loop\n#elif ACC\nint size = n;\n#pragma acc parallel loop present(y[0:size])\n#endif\n${LOOP}`,
  );
  expect(kernels.map(({params}) => params[0])).toMatchObject([{access: 'write'}, {access: 'write'}]);
});

test('a global container is touched through its subscript', async () => {
  const {kernels} = await regionsOf(
    '#pragma omp target teams loop\nfor (int i = 0; i < n; i++) out[i] = in[i];',
    'struct Array { int* data; int& operator[](int i) { return data[i]; } };\nArray in, out;',
  );
  expect(kernels[0].params).toMatchObject([{name: 'n'}, {name: 'in', access: 'read'}, {name: 'out', access: 'write'}]);
});

test.each([
  ['a directive', 'PAR', (text) => `PAR _Pragma("${text}")`, LOOP],
  ['a directive with clauses', 'PAR(collapse(1))', (text) => `PAR(...) SAY(${text} __VA_ARGS__)`, LOOP],
  [
    'a directive with its loop',
    'PAR(i, n)',
    (text) => `PAR(k, end) SAY(${text}) for (int k = 0; k < end; k++)`,
    'y[i] = x[i];',
  ],
])('a macro that each build defines as %s gives a kernel of each dialect', async (_, use, define, rest) => {
  const [cpu, acc, omp] = ['omp parallel for', 'acc parallel loop', 'omp target teams loop'].map(define);
  const {kernels, launches} = await regionsOf(
    `${use}\n${rest}`,
    `#define SAY(x) _Pragma(#x)\n#if CPU\n#define ${cpu}\n#elif ACC\n#define ${acc}\n#else\n#define ${omp}\n#endif`,
  );
  expect(kernels.map(({params}) => params[0])).toMatchObject([{access: 'write'}, {access: 'write'}]);
  expect(launches.map(({range}) => range)).toEqual(['n', 'n']);
});

test("a region touches a library's containers, and the members of its object", async () => {
  const {symbols} = await read({
    'a.cpp': `struct Grid { float dt, sum, weights[3]; void step(std::vector<float>& out, const other::Array<float>& in); };
      void Grid::step(std::vector<float>& out, const other::Array<float>& in) {
      #pragma acc parallel loop reduction(+: sum)
        for (int i = 0; i < 9; i++) sum += out[i] = dt * weights[0] * in[i];
      }`,
  });
  const {params} = symbols.find(({role}) => role === 'kernel');
  expect(Object.fromEntries(params.map(({name, access}) => [name, access]))).toEqual({
    out: 'write',
    in: 'read',
    dt: undefined,
    sum: 'read-write',
    weights: 'read',
  });
});

test('a loop that is `seq` is no range', async () => {
  const {launches} = await regionsOf(`#pragma acc parallel\n{\n#pragma acc loop seq\n${LOOP}\n}`);
  expect(launches.map(({range}) => range)).toEqual([undefined]);
});

test('a region in a block of bindings is named after its file', async () => {
  const model = await read({
    'fill.cpp': `PYBIND11_MODULE(demo, m) { m.def("f", [](float* y, float* x, int n) {\n#pragma omp target teams loop\n${LOOP} }); }`,
  });
  expect(model.accessOf('fill')).toMatchObject({y: 'write'});
});

test('a `deviceptr` that a region points elsewhere is not written by that', async () => {
  const {kernels} = await regionsOf(
    'float* row;\n#pragma acc data deviceptr(row)\n#pragma acc parallel loop\nfor (int i = 0; i < n; i++) { row = x + 1; y[i] = row[i]; }',
  );
  expect(kernels[0].params.find(({name}) => name === 'row').access ?? '').not.toContain('write');
});

test("an array inside a region's struct has its access", async () => {
  const {kernels} = await regionsOf(
    'Vars v;\n#pragma acc parallel loop\nfor (int i = 0; i < n; i++) v.p[i] = v.small[0];',
    'struct Vars { float* p; float small[8]; };',
  );
  expect(kernels[0].params.find(({name}) => name === 'v').fields).toMatchObject([
    {access: 'write'},
    {name: 'small', access: 'read'},
  ]);
});
