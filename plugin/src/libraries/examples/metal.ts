import type {ExampleKernel} from '../../meaning/example.js';
import {blockFor, declareScalar, describeParams, freeName, joinSections, type ExampleParam} from './parts.js';

/** A parameter's slot: the one that its attribute gives, or else its place among those of its kind. */
function withSlots(params: ExampleParam[]): (ExampleParam & {slot: number})[] {
  let next = 0;
  return params.map((param) => ({
    ...param,
    slot: (next = Number(/\[\[\s*\w+\((\d+)\)/.exec(param.text)?.[1] ?? next) + 1) - 1,
  }));
}

/** A dispatch through metal-cpp. Undefined for a template that the host has no name for, or a kernel that takes textures. */
export function writeMetalExample(kernel: ExampleKernel): string | undefined {
  const hostName = kernel.aliases?.[0] ?? (kernel.template ? undefined : kernel.qualified);
  const bound = describeParams(kernel).filter(
    ({text}) => !/\[\[\s*(?!buffer|threadgroup\(|texture|sampler)\w/.test(text),
  );
  if (!hostName || bound.some(({valueType = ''}) => /^(texture|sampler)/.test(valueType))) return undefined;
  const count = freeName('count', kernel);
  const buffers = withSlots(bound.filter(({isShared}) => !isShared));
  const [x, y = 1, z = 1] = blockFor(kernel);
  const sizeOf = (element: string): string =>
    `sizeof(${kernel.templateParams?.some(({name}) => name === element) ? 'float' : element})`;
  return joinSections([
    [
      '// Choose these to fit your data. The device, the queue and the library are yours.',
      `const size_t ${count} = 65536; // elements in each array`,
      ...buffers.filter(({isArray}) => !isArray).map(declareScalar),
      `const MTL::Size threadgroups(1, 1, 1), threads(${x}, ${y}, ${z});`,
    ],
    buffers
      .filter(({isArray}) => isArray)
      .map(
        ({name, element}) =>
          `MTL::Buffer* ${name} = device->newBuffer(${count} * ${sizeOf(element)}, MTL::ResourceStorageModeShared);`,
      ),
    [
      'NS::Error* error = nullptr;',
      `MTL::Function* function = library->newFunction(MTLSTR("${hostName}"));`,
      'MTL::CommandBuffer* commands = queue->commandBuffer();',
      'MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();',
      'encoder->setComputePipelineState(device->newComputePipelineState(function, &error));',
      ...buffers.map(
        ({name, isArray, slot}) =>
          `encoder->${isArray ? `setBuffer(${name}, 0` : `setBytes(&${name}, sizeof(${name})`}, ${slot});`,
      ),
      ...withSlots(bound.filter(({isShared}) => isShared)).map(
        ({element, slot}) => `encoder->setThreadgroupMemoryLength(${x! * y * z} * ${sizeOf(element)}, ${slot});`,
      ),
      'encoder->dispatchThreadgroups(threadgroups, threads);',
      'encoder->endEncoding();',
      'commands->commit();',
      'commands->waitUntilCompleted();',
    ],
    buffers
      .filter(({isArray, isWritten}) => isArray && isWritten)
      .map(({name}) => `void* host_${name} = ${name}->contents();`),
  ]);
}
