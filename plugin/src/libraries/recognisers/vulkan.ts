/** Vulkan's way from a shader's file to a dispatch: a module, a pipeline, and the command buffer that this is bound in. */
import {anyOf, optionsOf} from '../../meaning/choices.js';
import {textOf} from '../../meaning/fold.js';
import {HAS} from '../../meaning/inputs.js';
import {constant, operand, partsOf, type Operand, type Value} from '../../meaning/values.js';
import {reachable} from '../../model/collections.js';
import {glsl} from '../glsl.js';
import {handleOf, together} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

/** `shaders/blur.comp.spv` is compiled from `blur.comp`. */
const SHADER_FILE = /(?:^|\/)([\w-]+)(?:\.comp(?:\.glsl)?(?:\.spv)?|\.spv)$/;

/** A path may be built from a folder that is not known, and a name that is. */
function endOf(value: Value): string {
  return textOf(value.kind === 'term' && value.operator === 'join' ? value.operands.at(-1) : value) ?? '';
}

/** `loadShader(folder + "blur.comp.spv")` reads a file, which is not followed. What it returns stands for that shader. */
function load(call: LibraryCall): Outcome | undefined {
  const names = call.args
    .flatMap(({value}) => optionsOf(value))
    .flatMap((one) => SHADER_FILE.exec(endOf(one))?.[1] ?? []);
  const handles = names.map((name) => handleOf(operand(constant(name)), [glsl], call));
  return handles.length > 0 && !/pipeline/i.test(call.name) ? {returns: anyOf(handles)} : undefined;
}

/** The shader in a struct that describes a module or a pipeline. */
function shaderIn(values: Value[]): Value | undefined {
  const handles = [...reachable(values, (part) => (part.has & HAS.callable ? partsOf(part) : []))].filter(
    ({kind}) => kind === 'handle',
  );
  return handles.length > 0 ? anyOf(handles) : undefined;
}

/** `vkCreateShaderModule(device, &info, nullptr, &module)`, and the same for pipelines. */
function create({args, pointee, placeAt}: LibraryCall): Outcome | undefined {
  const shader = args.length > 3 ? shaderIn([pointee(args.at(-3)!).value]) : undefined;
  return shader && {stores: [[placeAt(args.at(-1)!), operand(shader)]]};
}

function createAsValue({args}: LibraryCall): Outcome | undefined {
  const returns = shaderIn(args.map(({value}) => value));
  return returns && {returns};
}

/** The command buffer stands for the pipeline that is bound in it. */
function bind({object, args}: LibraryCall): Outcome | undefined {
  const [buffer, point, pipeline] = object ? [object, ...args] : args;
  return pipeline && /compute/i.test(point!.text) ? {stores: [[buffer!.place, operand(pipeline.value)]]} : undefined;
}

function dispatch({object, args, name}: LibraryCall): Outcome | undefined {
  const [buffer, ...rest] = object ? [object, ...args] : (args as [Operand?, ...Operand[]]);
  const grid = /Indirect$/.test(name) ? undefined : together(rest.slice(-3) as Operand[]);
  // Other libraries have a `dispatch` too, and so may the project: `util::dispatch(n, launch)`.
  const isVulkan =
    buffer && (name.startsWith('vkCmd') || (object && optionsOf(object.value).some(({kind}) => kind === 'handle')));
  return isVulkan ? {launch: {kernel: buffer, settings: {grid}}} : undefined;
}

export const vulkan: Recogniser = {
  id: 'vulkan',
  calls: [
    [/^vkCreate(ShaderModule|ComputePipelines)$/, create],
    [/[.:]create(ShaderModule|ComputePipeline)(Unique)?$/, createAsValue],
    [/^vkCmdBindPipeline$|[.:]bindPipeline$/, bind],
    [/^vkCmdDispatch(Base|Indirect)?$|[.:]dispatch(Base|Indirect)?$/, dispatch],
  ],
  harmless: /^vk[A-Z]/,
};

/** Any function may be the one that loads a shader, so these calls are no sign that their callers lead to the GPU. */
export const shaderFiles: Recogniser = {
  id: 'shader-files',
  isGeneral: true,
  calls: [[/(load|read|create|compile|build)\w*(shader|spirv|spv|file|module)\w*$/i, load]],
};
