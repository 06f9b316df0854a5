import {describe, expect, test} from 'vitest';
import {askerOf} from './ask';
import {read} from './read';

const HEAD = '#version 450\nlayout(local_size_x = 64) in;\n';
const BUFFERS = 'layout(binding = 0) buffer A { float a[]; };\nlayout(binding = 1) buffer B { float b[]; };\n';

async function shaderOf(code, others = {}) {
  const model = await read({'blur.comp': HEAD + code, ...others});
  expect(model.diagnostics).toEqual([]);
  return {...model, kernel: model.symbol('blur')};
}

describe('the access of a buffer', () => {
  test.each([
    ['b[0] = a[0];', 'read', 'write'],
    ['atomicAdd(b[0], 1.0);', 'unused', 'read-write'],
    ['fill(b[0], a[0]);', 'read', 'write'],
    ['b[a.length() - 1] = a[0];', 'read', 'write'],
    ['copy();', 'read', 'write'],
    ['float[2] pair = float[2](a[0], 2); b[0] = pair[0];', 'read', 'write'],
    [
      'coopmat<float, gl_ScopeSubgroup, 16, 16, 0> m; coopMatLoad(m, a, 0, 16, 0); coopMatStore(m, b, 0, 16, 0);',
      'read',
      'write',
    ],
  ])('%s', async (body, a, b) => {
    const helpers = 'void fill(out float to, in float from) { to = from; }\nvoid copy() { b[0] = a[0]; }\n';
    expect((await shaderOf(`${BUFFERS}${helpers}void main() { ${body} }`)).accessOf('blur')).toEqual({a, b});
  });

  test('is that of its own shader, where several share a header', async () => {
    const {accessOf} = await shaderOf(`${BUFFERS}#include "put.glsl"\nvoid main() { put(); }`, {
      'put.glsl': 'void put() { b[0] = 1; }',
      'other.comp': `${HEAD}${BUFFERS}#define b a\n#include "put.glsl"\nvoid main() {}`,
    });
    expect(accessOf('blur')).toEqual({a: 'unused', b: 'write'});
  });
});

test('blocks, images and constants are parameters, with what binds them', async () => {
  const {kernel} =
    await shaderOf(`layout(std430, set = 1, binding = 2) restrict buffer Out { uint count; vec4 at[]; } hits;
    layout(binding = 3, rgba8) uniform writeonly image2D picture;
    layout(push_constant) uniform Push { uint n; } p;
    layout(constant_id = 4) const uint TILE = 8;
    shared float tile[TILE];
    void main() { hits.at[p.n].x = tile[0]; imageStore(picture, ivec2(0), vec4(1)); }`);
  expect(kernel.params.map(({name, access, attributes}) => `${name} ${access}: ${attributes}`)).toEqual([
    'hits write: set = 1, binding = 2',
    'picture write: binding = 3, uniform, writeonly',
    'p read: push_constant',
    'TILE undefined: constant_id = 4',
  ]);
  expect(kernel.sharedBytes).toBeUndefined();
});

test.each([
  ['p[0].at.x += 1.0;', 'read-write'],
  ['vec4 v = p[0].at;', 'read'],
  ['p[0].at = vec4(0);', 'write'],
  ['p[0].at.x = 1.0;', 'write'],
  ['p[0].at[1] = 1.0;', 'write'],
  ['p[0].at[1] *= 2.0;', 'read-write'],
  ['float v = length(p[0].at.xyz);', 'read'],
])('a member of an element, in `%s`', async (body, p) => {
  const {accessOf} = await shaderOf(`struct P { vec4 at; };\nbuffer B { P p[]; };\nvoid main() { ${body} }`);
  expect(accessOf('blur')).toEqual({p});
});

test('a buffer that fills a local array is only read', async () => {
  const loops = ['p', 'k', 'j', 'i'].map((i) => `for (int ${i} = 0; ${i} < 9; ${i}++)`).join(' ');
  const fills = [...'xyzw'].map((part) => `t[k / 4][j + i].${part} = b.x[k + p];`).join(' ');
  const {accessOf} = await shaderOf(`buffer B { float x[]; } b;\nvoid main() { vec4 t[8][8]; ${loops} { ${fills} } }`);
  expect(accessOf('blur')).toEqual({b: 'read'});
});

test('an image that is loaded is read', async () => {
  const {accessOf, kernel} = await shaderOf(`uniform image2D from; uniform image2D both;
    void main() { imageStore(both, ivec2(0), imageLoad(from, ivec2(1)) + imageLoad(both, ivec2(0))); }`);
  expect([accessOf('blur'), kernel.uses]).toEqual([{from: 'read', both: 'read-write'}, ['texture']]);
});

test('explain names the macros of constants, and shared memory whose size is open', async () => {
  const explain = await askerOf({
    'blur.comp': `${HEAD}const uint R = M0 / 4; shared float s[R];\nvoid main() { s[0] = 1; }`,
  });
  expect(explain('blur').text).toMatch(/size that is not known: `s`[^]*may define: `M0`/);
});

test('its local size, shared memory and features are facts', async () => {
  const {kernel} = await shaderOf(`shared vec4 sums[64]; shared bool done; shared float unused[8];
    void main() { sums[gl_LocalInvocationID.x] = subgroupAdd(vec4(done ^^ true)); barrier(); }`);
  expect(kernel).toMatchObject({launchBounds: '64, 1, 1', sharedBytes: 1028, uses: ['barrier', 'warp'], axes: ['x']});
});

test('what the build defines is named, and so is a dispatch that is not known', async () => {
  const explain = await askerOf({'blur.comp': `${HEAD}#if FAST\nbuffer A { A_TYPE a[]; };\n#endif\nvoid main() {}`});
  expect(explain('blur').text).toMatch(/may define: `A_TYPE`, `FAST`\n.*is not known/);
});

test('other stages, and what only they include, are not documented', async () => {
  const {names} = await shaderOf('void main() {}', {
    'paint.glsl': '#include "light.glsl"\nout vec4 colour;\nvoid main() { colour = light(); }',
    'light.glsl': 'vec4 light() { return vec4(1); }',
  });
  expect(names).toEqual(['blur']);
});

test.each([
  [
    'C',
    `void build() { VkComputePipelineCreateInfo info{}; info.stage = loadShader(folder() + "blur.comp.spv");
       vkCreateComputePipelines(device, cache, 1, &info, nullptr, &pipeline); }
     void run(VkCommandBuffer cmd, int n) { vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline); vkCmdDispatch(cmd, n / 64, 1, 1); }`,
  ],
  [
    'C++',
    `void run(vk::CommandBuffer cmd, int n) { auto module = device.createShaderModule(readFile("blur.spv"));
       auto made = device.createComputePipeline(cache, vk::ComputePipelineCreateInfo({}, {module}));
       cmd.bindPipeline(vk::PipelineBindPoint::eCompute, made); cmd.dispatch(n / 64, 1, 1); }`,
  ],
])("a dispatch through Vulkan's %s interface is its launch", async (_, host) => {
  const {launches, kernel} = await shaderOf('void main() {}', {'a.cpp': `VkPipeline pipeline;\n${host}`});
  expect(launches).toMatchObject([{kernel: kernel.id, grid: 'n / 64, 1, 1', threadsPerBlock: 64}]);
});

describe('a pipeline', () => {
  const create = (
    place,
  ) => `void build() { VkComputePipelineCreateInfo info{}; info.stage = loadShader("blur.comp.spv");
    vkCreateComputePipelines(device, cache, 1, &info, nullptr, &${place}); }`;
  const run = (name, place) =>
    `void ${name}(VkCommandBuffer cmd) { vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, ${place}); vkCmdDispatch(cmd, 4, 1, 1); }`;
  const launchersIn = async (code) =>
    (await shaderOf('void main() {}', {'a.cpp': code})).launches.map(({from}) => from);

  test("is followed through a loader's function pointers", async () => {
    const loader = 'PFN_vkCmdDispatch vkCmdDispatch; PFN_vkCmdBindPipeline vkCmdBindPipeline; VkPipeline p;';
    expect(await launchersIn(`${loader}\n${create('p')}\n${run('run', 'p')}`)).toEqual(['a.cpp#run']);
  });

  test('in an unnamed struct is not the field of another class', async () => {
    const code = `struct A { VkPipeline p; ${run('other', 'p')} };
      struct B { struct { VkPipeline p; } c; ${create('c.p')} ${run('own', 'c.p')} };`;
    expect(await launchersIn(code)).toEqual([expect.stringContaining('own')]);
  });
});

test("what the build's macro may name is not called unused", async () => {
  const {accessOf, kernel} = await shaderOf(`${BUFFERS}layout(push_constant) uniform P { uint n; } p;
    void main() { b[pushed(n)] = 1.0; }`);
  expect(accessOf('blur')).toEqual({b: 'write'});
  expect(kernel.incomplete.params).toContain('`a`');
});

test('a buffer that each #if branch declares has all its types, and no condition', async () => {
  const {kernel} = await shaderOf(
    '#if PACKED\nbuffer B { vec2 o[]; };\n#else\nbuffer B { vec4 o[]; };\n#endif\nvoid main() {}',
  );
  expect(kernel.params.map(({type, condition}) => [type, condition])).toEqual([['vec2[] or vec4[]', undefined]]);
});

test("what another header's macro names is not called unused", async () => {
  const {accessOf} = await shaderOf('#include "setup.glsl"\n#include "work.glsl"\nvoid main() { work(); }', {
    'setup.glsl': 'uniform sampler2D source;\n#define LOAD(at, to) to = texelFetch(source, at, 0)',
    'work.glsl': 'void work() { vec4 v; LOAD(ivec2(0), v); }',
  });
  expect(accessOf('blur')).toEqual({source: 'read'});
});

describe('shaders that share a header', () => {
  const BRANCHES = `#ifndef RUN_H\n#define RUN_H\n${BUFFERS}
    #if defined(FAST) && FAST >= 1
    layout(local_size_x = 256) in; shared float s[16]; buffer C { float c[]; };
    #define SUM(x) subgroupAdd(x)
    #else
    layout(local_size_x = 2 * WIDTH) in; shared float s[WIDTH];
    #define SUM(x) (x)
    #endif
    void run() { s[0] = SUM(a[0]);
    #if FAST
      b[0] = s[0];
    #endif
    }\n#endif`;
  const factsOf = ({launchBounds, sharedBytes, uses, params}) =>
    [launchBounds, sharedBytes, uses, params.map(({name, access}) => `${name} ${access}`)].join(' | ');

  test.each([
    ['its own main', '', 'void main() { run(); }'],
    ["the header's main", '\nvoid main() { run(); }', ''],
  ])('each have the facts that their macros give, with %s', async (_, shared, own) => {
    const {symbols, symbol, diagnostics} = await read({
      'run.glsl': BRANCHES + shared,
      'fast.comp': `#version 460\n#define FAST 1\n#include "run.glsl"\n#include "run.glsl"\n${own}`,
      'slow.comp': `#version 460\n#define FAST 0\n#define WIDTH 32\n#include "run.glsl"\n${own}`,
    });
    expect([diagnostics, symbols.filter(({role}) => role === 'kernel').length]).toEqual([[], 2]);
    expect(factsOf(symbol('fast'))).toBe('256, 1, 1 | 64 | warp | a read,b write,c unused');
    expect(factsOf(symbol('slow'))).toBe('64, 1, 1 | 128 |  | a read,b unused');
  });

  test('and one that leaves a macro to its build says so', async () => {
    const files = {
      'run.glsl': BRANCHES,
      'fast.comp': '#define FAST 1\n#include "run.glsl"\nvoid main() { run(); }',
      'open.comp': '#ifndef FAST\n#define FAST 0\n#endif\n#include "run.glsl"\nvoid main() { run(); }',
    };
    const {launchBounds, sharedBytes, incomplete} = (await read(files)).symbol('open');
    expect([launchBounds, sharedBytes]).toEqual(['256, 1, 1 or 2 * WIDTH, 1, 1', undefined]);
    expect(incomplete.uses).toContain('`SUM`');
    expect((await askerOf(files))('open').text).toContain('may define: `FAST`, `WIDTH`');
  });

  test('each have only the function that they give it', async () => {
    const shader = (body) => `${HEAD}${BUFFERS}void op() { ${body} }\n#include "main.glsl"`;
    const {accessOf} = await read({
      'main.glsl': 'void main() { op(); }',
      'one.comp': shader('a[0] = 1;'),
      'two.comp': shader('b[0] = a[0];'),
    });
    expect([accessOf('one'), accessOf('two')]).toEqual([
      {a: 'write', b: 'unused'},
      {a: 'read', b: 'write'},
    ]);
  });
});

test.each([
  ['A * 2 == 8 && !defined(GONE)', '1'],
  ['(A >> 1) > 2 || GONE', '2'],
  ['B == 0x5', '1'],
  ['OPEN || A', '1'],
  ['OPEN && A', '1, 1, 1 or 2'],
  ['OPEN(A) && 0', '1, 1, 1 or 2'],
])('`#if %s` gives the local size %s', async (condition, size) => {
  const sizes = `#if ${condition}\nlayout(local_size_x = 1) in;\n#else\nlayout(local_size_x = 2) in;\n#endif`;
  const {symbol} = await read({'a.comp': `#define A 4\n#define B A + 1\n#undef GONE\n${sizes}\nvoid main() {}`});
  expect(symbol('a').launchBounds).toBe(`${size}, 1, 1`);
});

test("a header has the features and sizes of another header's macros", async () => {
  const {symbol} = await read({
    'a.comp': '#include "setup.glsl"\n#include "work.glsl"\nvoid main() { work(); }',
    'setup.glsl': '#define WIDTH 32\nuniform sampler2D source;\n#define LOAD(at) texelFetch(source, at, 0)',
    'work.glsl': 'layout(local_size_x = WIDTH) in;\nvoid work() { vec4 v = LOAD(ivec2(0)); }',
  });
  expect(symbol('a')).toMatchObject({launchBounds: '32, 1, 1', uses: ['texture']});
});

test("a buffer in a macro's other definition is not called unused", async () => {
  const macros = '#if SWAP\n#define PUT a[0] = 1\n#else\n#define PUT b[0] = a[0]\n#endif\n';
  const {kernel} = await shaderOf(`${BUFFERS}${macros}void main() { PUT; }`);
  expect(kernel.incomplete.params).toContain('`a` and `b`');
});

test.each([
  ['uint flags[W / 32];', 8192],
  ['vec2 at; float mass; uint id;', 4096],
  ['float mass; vec4 at;', undefined],
])('a shared array of structs with `%s`', async (fields, bytes) => {
  const {kernel} = await shaderOf(
    `#define W 256\nstruct B { ${fields} };\nshared B[W] b;\nvoid main() { B c = b[0]; }`,
  );
  expect(kernel.sharedBytes).toBe(bytes);
});

test('an atomic counter is read and written', async () => {
  const {accessOf} = await shaderOf(
    'layout(binding = 0) uniform atomic_uint n;\nvoid main() { atomicCounterIncrement(n); }',
  );
  expect(accessOf('blur')).toEqual({n: 'read-write'});
});

test("a header's function is found though a local takes its name", async () => {
  const {accessOf} = await shaderOf(`${BUFFERS}#include "at.glsl"\nvoid main() { uint at = at(); b[at] = 1; }`, {
    'at.glsl': 'uint at() { return 0; }',
  });
  expect(accessOf('blur')).toEqual({a: 'unused', b: 'write'});
});

test('a local size may be given one axis at a time', async () =>
  expect((await shaderOf('layout(local_size_y = 4) in;\nvoid main() {}')).kernel.launchBounds).toBe('64, 4, 1'));

test("a shader's own assert is a macro like any other", async () => {
  const {kernel} = await shaderOf(`#define assert(test) if (!(test)) debugPrintfEXT("failed");
    void main() { assert(gl_LocalInvocationIndex < 64); }`);
  expect(kernel.uses).toContain('printf');
});

test('a switch that only a sibling sets before the same body is off', async () => {
  const {accessOf} = await read({
    'body.glsl': `layout(local_size_x = 8) in;
layout(binding = 0) buffer A { float a[]; };
layout(binding = 1) buffer B { float b[]; };
void main() {\n#ifdef DEPTH\nb[0] = 1.0;\n#else\na[0] = 1.0;\n#endif\n}`,
    'depth.comp': '#version 450\n#define DEPTH\n#include "body.glsl"',
    'plain.comp': '#version 450\n#include "body.glsl"',
  });
  expect([accessOf('depth'), accessOf('plain')]).toEqual([
    {a: 'unused', b: 'write'},
    {a: 'write', b: 'unused'},
  ]);
});

test('a header that a shader shares with C++ gives it its bindings', async () => {
  const {accessOf, diagnostics} = await read({
    'shared.h':
      '#ifndef __cplusplus\nlayout(binding = 0) buffer B { float d[]; };\nlayout(local_size_x = 32) in;\n#endif',
    'fill.comp': '#version 450\n#include "shared.h"\nvoid main() { d[0] = 1.0; }',
  });
  expect([accessOf('fill'), diagnostics]).toEqual([{d: 'write'}, []]);
});

test("a generator's lines leave a gap, or a warning where they hide the shader", async () => {
  const {symbol, diagnostics} = await read({
    'fill.glsl':
      '${declare("out")}\nlayout(push_constant) uniform P { float alpha; };\nlayout(local_size_x = 64) in;\nvoid main() {}',
    'lost.glsl': 'layout(local_size_x = 64) in;\n$if INDICES:\nvoid main() {}',
  });
  expect(symbol('fill').incomplete.params).toContain('could not be read');
  expect(diagnostics).toContainEqual(expect.objectContaining({rule: 'unread-kernel', file: 'lost.glsl'}));
});

test.each([
  ['under `#ifndef __cplusplus`', `#ifndef __cplusplus\n${BUFFERS}void main() { b[0] = a[0]; }\n#endif`],
  ['with an include of an odd kind', '#include "data.decl"\nvoid main() { b[0] = a[0]; }', {'data.decl': BUFFERS}],
  ['with an include in another case', '#include "Data.glsl"\nvoid main() { b[0] = a[0]; }', {'data.glsl': BUFFERS}],
  [
    'with `nonuniformEXT` as a qualifier',
    `${BUFFERS}void main() { nonuniformEXT uint i = 0; b[i] = a[nonuniformEXT(i)]; }`,
  ],
])('a shader %s is read whole', async (_, code, others) => {
  const {accessOf} = await shaderOf(code, others);
  expect(accessOf('blur')).toEqual({a: 'read', b: 'write'});
});

test('a shader says which include was not read', async () => {
  const {kernel} = await shaderOf('#include "made.glsl"\nvoid main() { data[0] = 1; }');
  expect(kernel.incomplete.params).toContain('`made.glsl` was not read');
});

test.each(['images[0]', 'Handle(0)'])(
  'an overload of a built-in for a struct leaves the built-in: %s',
  async (image) => {
    const {accessOf} = await shaderOf(`layout(binding = 0, rgba8) uniform image2D images[4];
    struct Handle { uint i; };
    void imageStore(Handle h, ivec2 p, vec4 v) { imageStore(images[h.i], p, v); }
    void main() { ivec2 p = ivec2(0); vec4 v = vec4(1); imageStore(${image}, p, v); }`);
    expect(accessOf('blur')).toEqual({images: 'write'});
  },
);

test.each([
  ['uint64_t', 'Out out_ = Out(address); out_.data[0] = 1;'],
  ['Out', 'Out out_ = address; out_.data[0] = 1;'],
])('a buffer reference that is made from a %s leaves a gap', async (type, code) => {
  const {kernel} = await shaderOf(`layout(buffer_reference) buffer Out { uint data[]; };
    layout(push_constant) uniform P { ${type} address; };
    void main() { ${code} }`);
  expect(kernel.incomplete.params).toMatch(/`Out`|`address`/);
});
