import type {Dialect} from '../meaning/dialect.js';
import {CPP} from '../meaning/language-traits.js';

// The built-in functions were checked by name against the chapter on them in GLSL 4.60, and against Khronos's extensions for
// subgroups, memory scopes and cooperative matrices. Those that only draw are left out. Access was compared with glslang's output.

const TYPE_WORDS = `in out inout uniform buffer readonly writeonly coherent precise invariant highp mediump lowp
  nonprivate devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent spirv_by_reference spirv_literal`.split(
  /\s+/,
);

/** The built-ins that take and give only values, and the constructors of types. */
const VALUE_FUNCTIONS = [
  /radians|degrees|a?(sin|cos|tan)h?|pow|(exp|log)2?|(inverse)?sqrt|abs|sign|floor|trunc|round(Even)?|ceil|fract|mod/,
  /min|max|clamp|mix|(smooth)?step|is(nan|inf)|fma|ldexp|\w+Bits?To\w+|(un)?pack\w+|bitcast\w+|dot\w*/,
  /length|distance|cross|normalize|faceforward|reflect|refract|matrixCompMult|outerProduct|transpose|determinant|inverse/,
  /(less|greater)Than(Equal)?|(equal|notEqual)|any|all|not|bit(field\w+|Count)|find[LM]SB|nonuniformEXT|(all|any)Invocation\w*/,
  /u?int(\d+_t)?|b?float(\w+_t)?|double|bool|\w*vec[234]|\w*mat[234](x[234])?|[fiu]?coopmat(NV)?|\w*[tT]ensor(Layout|View)\w*/,
  /dFd[xy](Fine|Coarse)?|fwidth(Fine|Coarse)?|noise[1-4]/,
  /subgroup\w+|coopMatMulAdd(NV)?|debugPrintfEXT|rayQuery\w+EXT/,
  // The build gives such a macro a type: `D_TYPE(sum)`.
  /[A-Z_\d]*TYPE\w*/,
]
  .map(({source}) => source)
  .join('|');

export const glsl: Dialect = {
  id: 'glsl',
  label: 'GLSL',
  language: CPP,
  extensions: ['.comp', '.glsl'],
  lendsDialect: true,
  terms: {
    dimensions: 'Workgroups',
    grid: 'Workgroups',
    bounds: 'Local size',
    thread: 'invocation',
    shared: 'shared',
    local: 'private',
  },
  qualifiers: {shared: 'shared', ...Object.fromEntries(TYPE_WORDS.map((word) => [word, 'type']))},
  attributes: {layout: 'none', spirv_instruction: 'none'},
  arrayTypes: /^([iu](64)?)?(image|sampler|texture)([123]D|Cube|Buffer)\w*$|^atomic_uint$/,
  sizes: [
    [/^(bool|[fiu]16vec2|[iu]8vec4)$/, 4],
    [/^(b?float16_t|[iu]8vec2)$/, 2],
    [/^float32_t$/, 4],
    [/^(([biu]|[fiu]32)?vec2|[fiu]16vec4|float64_t)$/, 8],
    [/^(([biu]|[fiu]32)?vec4|(d|[fiu]64)vec2)$/, 16],
  ],
  defaultRole: 'device',
  isShading: true,
  takesGlobals: true,
  features: {
    barrier: /^(barrier|controlBarrier)$/,
    atomic: /^(atomic|imageAtomic)(?!Load|Store|Counter$)[A-Z]\w+$/,
    warp: /^subgroup(?!MemoryBarrier)[A-Z]\w+$|^(all|any)Invocation\w*$|^(shuffle(Up|Down|Xor)?|(ballot|active|any|all)Threads?(Equal)?)NV$|^(ballot|read(First)?Invocation)ARB$/,
    'tensor-core': /^coop(MatMulAdd|VecMatMul(Add)?)(NV)?$/,
    texture: /^(texture(?!Size|Query|Samples|[123]D$)\w*|texelFetch\w*|image(Load|Store|Atomic\w+))$/,
    printf: /^debugPrintfEXT$/,
  },
  groupBarriers: {barriers: /^controlBarrier$/, warps: /^gl_ScopeSubgroup$/},
  axisNames:
    /^gl_(?:(?:GlobalInvocation|LocalInvocation|WorkGroup)ID(?:\.([xyz])$)?|LocalInvocationIndex|Subgroup(?:Invocation)?ID)/,
  gridSize: /^gl_NumWorkGroups$/,
  effects: [
    [
      /^(barrier|controlBarrier|(group|subgroup)?[mM]emoryBarrier\w*|(image|texture)(Size|Samples|Query\w+))$|[.:]length$/,
      ['inspect'],
    ],
    [/^(atomicLoad|atomicCounter|image(Atomic)?Load|texture\w*|texelFetch\w*|[iu]?sampler\w+)$/, ['read', 'read']],
    [/^(atomicStore|image(Atomic)?Store)$/, ['write', 'read']],
    [/^(atomic|imageAtomic)[A-Z]\w+$/, ['update', 'read']],
    [/^(modf|frexp)$/, ['read', 'write']],
    [/^(uaddCarry|usubBorrow|[iu]mulExtended)$/, ['read', 'read', 'write']],
    [/^coop(Mat|Vec)(Load\w*|ReduceNV|PerElementNV|TransposeNV)$/, ['write', 'read']],
    [/^coop(Mat|Vec)Store\w*$/, ['read', 'write', 'read']],
    [new RegExp(`^(${VALUE_FUNCTIONS})$`), ['read']],
  ],
};
