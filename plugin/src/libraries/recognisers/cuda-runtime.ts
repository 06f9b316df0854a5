import {fieldOf} from '../../meaning/parts.js';
import {isArithmetic} from '../../meaning/type.js';
import {constant, NOT_KNOWN, operand, recordOf, type Operand} from '../../meaning/values.js';
import {AXES} from '../../model/types.js';
import {cuda} from '../cuda.js';
import {hip} from '../hip.js';
import {handleOf, launching, structOf, together, type LaunchForm} from './forms.js';
import type {Recogniser, Rule} from './recogniser.js';

// Read against the headers of CUDA 13.0 and HIP 7.1.

const DIALECTS = [cuda, hip];
const ONE = operand(constant(1));
const UNIT_EXTENTS = recordOf(AXES.map((axis) => [axis, ONE]));

const NODE = ['func', 'gridDim', 'blockDim', 'sharedMemBytes'];
const [DRIVER_GRID, DRIVER_BLOCK] = ['gridDim', 'blockDim'].map((name) =>
  AXES.map((axis) => name + axis.toUpperCase()),
) as [string[], string[]];
const DRIVER_SIZES = [...DRIVER_GRID, ...DRIVER_BLOCK, 'sharedMemBytes'];
/** The fields that matter of each struct, in their order. HIP's graph node orders its fields differently from CUDA's. */
const STRUCTS: [name: RegExp, fields: string[]][] = [
  [/^(cuda|hip)LaunchConfig_t$/, ['gridDim', 'blockDim', 'dynamicSmemBytes', 'stream']],
  [/^cudaKernelNodeParams$/, NODE],
  [/^(CUlaunchConfig|HIP_LAUNCH_CONFIG)$/, [...DRIVER_SIZES, 'hStream']],
  [/^CUDA_KERNEL_NODE_PARAMS(_v\d)?$/, ['func', ...DRIVER_SIZES]],
  [/^hipKernelNodeParams$/, ['blockDim', 'extra', 'func', 'gridDim', 'kernelParams', 'sharedMemBytes']],
];

const inConfig = {
  grid: [0, 'gridDim'],
  block: [0, 'blockDim'],
  sharedMemory: [0, 'dynamicSmemBytes'],
  stream: [0, 'stream'],
} satisfies Partial<LaunchForm>;
const inNode = (arg: number): LaunchForm => ({
  kernel: [arg, 'func'],
  grid: [arg, 'gridDim'],
  block: [arg, 'blockDim'],
  sharedMemory: [arg, 'sharedMemBytes'],
});

/** A class may stand for the one configuration that it holds: `operator cudaLaunchConfig_t*() { return &config; }` */
function launchingByConfig(form: LaunchForm): Rule {
  return (call) => {
    const [first, ...rest] = call.args;
    const fields = first?.value.kind === 'record' ? [...first.value.fields.values()] : [];
    const [held, rival] = fields.filter(({value}) => value.kind === 'record' && value.fields.has('gridDim'));
    return launching(form)(held && !rival ? {...call, args: [held, ...rest]} : call);
  };
}

/** The driver's structs have a field for each extent. A graph's node holds its kernel, and has no stream. */
function launchingByDriver(struct: number, kernelAt?: number): Rule {
  return ({args, pointee}) => {
    const pointer = args[struct];
    if (!pointer) return undefined;
    const field = (name: string): Operand => fieldOf(pointee(pointer), name);
    const kernel = kernelAt === undefined ? field('func') : args[kernelAt];
    const settings = {
      grid: together(DRIVER_GRID.map(field)),
      block: together(DRIVER_BLOCK.map(field)),
      sharedMemory: field('sharedMemBytes'),
      stream: kernelAt === undefined ? undefined : field('hStream'),
    };
    return kernel && {launch: {kernel, settings}};
  };
}

/** The runtime and driver APIs of CUDA and HIP: `cudaLaunchKernel(kernel, grid, block, args, 0, stream)`. */
export const cudaRuntime: Recogniser = {
  id: 'cuda-runtime',
  calls: [
    [
      /^(cuda|hip|hipExt)Launch(Cooperative)?Kernel$/,
      launching({kernel: 0, grid: 1, block: 2, pointers: 3, sharedMemory: 4, stream: 5}),
    ],
    [/^(cuda|hip)LaunchKernelEx$/, launchingByConfig({...inConfig, kernel: 1, args: 2})],
    [/^(cuda|hip)LaunchKernelExC$/, launchingByConfig({...inConfig, kernel: 1, pointers: 2})],
    [
      /^(cuda|cu|hip)GraphLaunch$/,
      () => ({runsUnknown: 'it replays a graph, whose kernels are listed where they are recorded'}),
    ],
    [/^(cuda|hip)GraphAddKernelNode$/, launching(inNode(4))],
    [/^(cuda|hip)GraphKernelNodeSetParams$/, launching(inNode(1))],
    [/^(cuda|hip)GraphExecKernelNodeSetParams$/, launching(inNode(2))],
    [
      /^(cu|hipModule)Launch(Cooperative)?Kernel$/,
      launching({kernel: 0, grid: [1, 2, 3], block: [4, 5, 6], sharedMemory: 7, stream: 8, pointers: 9}),
    ],
    [/^hip(Ext|Hcc)ModuleLaunchKernel$/, launching({kernel: 0, block: [4, 5, 6], sharedMemory: 7, stream: 8})],
    // These only read the configuration that they are given.
    [
      /^(cuda|cu|hip)OccupancyMax\w*Cluster\w*$/,
      ({args: [into], placeAt}) => into && {stores: [[placeAt(into), operand(NOT_KNOWN)]]},
    ],
    [/^(cu|hipDrv)LaunchKernelEx$/, launchingByDriver(0, 1)],
    [/^cuGraphAddKernelNode$/, launchingByDriver(4)],
    [/^cuGraphKernelNodeSetParams$/, launchingByDriver(1)],
    [/^cuGraphExecKernelNodeSetParams$/, launchingByDriver(2)],
    [/^hipExtLaunchKernelGGL$/, launching({kernel: 0, grid: 1, block: 2, sharedMemory: 3, stream: 4, args: 8})],
    [/^hipLaunchKernelGGL$/, launching({kernel: 0, grid: 1, block: 2, sharedMemory: 3, stream: 4, args: 5})],
    [
      /^((cu|hip)ModuleGetFunction|(cu|cuda|hip)LibraryGetKernel)$/,
      (call) => ({
        stores: [[call.args[0] && call.placeAt(call.args[0]), operand(handleOf(call.args[2], DIALECTS, call))]],
      }),
    ],
    [
      /^(cuKernelGetFunction|cudaGetKernel|(cuda|hip)GetFuncBySymbol)$/,
      ({args: [into, kernel], placeAt}) => kernel && {stores: [[placeAt(into!), operand(kernel.value)]]},
    ],
  ],
  macros: {'HIP_DYNAMIC_SHARED(type, name)': 'extern __shared__ type name[];'},
  harmless: /^(cuda|hip|cu)[A-Z]/,
  build(type, items, _, convert) {
    const [only, other] = items.args;
    if (type.name === 'dim3') {
      // `dim3(grid)` copies, where `dim3(n)` is `n` by 1 by 1.
      const isCopy = only && !other && only.value.kind !== 'constant' && !isArithmetic(only.type?.() ?? type);
      return isCopy ? only.value : structOf(type, [...AXES], items, convert, UNIT_EXTENTS);
    }
    const fields = STRUCTS.find(([name]) => name.test(type.name))?.[1];
    // `= {0}` only clears it.
    return fields && structOf(type, fields, other || items.keywords?.length ? items : {args: []}, convert);
  },
};
