import type {ExampleKernel} from '../../meaning/example.js';
import {blockFor, declareScalar, describeParams, freeName, joinSections} from './parts.js';

const toHostType = (type: string): string =>
  /^image/.test(type) ? 'cl_mem' : type.replace(/^(u?(char|short|int|long)|half|float|double)\d*$/, 'cl_$&');

/** A launch through OpenCL's C API, from a program that is built already. */
export function writeOpenClExample(kernel: ExampleKernel): string {
  const [count, size, handle] = ['count', 'work_size', 'handle'].map((name) => freeName(name, kernel));
  const params = describeParams(kernel).map((param) => ({
    ...param,
    plain: toHostType(param.plain),
    element: toHostType(param.element),
  }));
  const arrays = params.filter(({isArray}) => isArray);
  const bytes = (element: string): string => `${count} * sizeof(${element})`;
  const block = blockFor(kernel);
  return joinSections([
    [
      '// Choose these to fit your data. The context, the queue and the built program are yours.',
      `const size_t ${count} = 65536; // elements in each array`,
      ...params.filter(({isArray, isShared}) => !isArray && !isShared).map(declareScalar),
      `const size_t ${size}[] = {${block.join(', ')}}; // one work-group`,
    ],
    arrays.flatMap(({name, element}) => [
      `std::vector<${element}> host_${name}(${count});`,
      `cl_mem ${name} = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, ${bytes(element)}, host_${name}.data(), nullptr);`,
    ]),
    [
      `cl_kernel ${handle} = clCreateKernel(program, "${kernel.name}", nullptr);`,
      ...params.map(
        ({name, element, isShared}, i) =>
          `clSetKernelArg(${handle}, ${i}, ${isShared ? `${block.join(' * ')} * sizeof(${element}), nullptr` : `sizeof(${name}), &${name}`});`,
      ),
      `clEnqueueNDRangeKernel(queue, ${handle}, ${block.length}, nullptr, ${size}, ${size}, 0, nullptr, nullptr);`,
      'clFinish(queue);',
    ],
    arrays
      .filter(({isWritten}) => isWritten)
      .map(
        ({name, element}) =>
          `clEnqueueReadBuffer(queue, ${name}, CL_TRUE, 0, ${bytes(element)}, host_${name}.data(), 0, nullptr, nullptr);`,
      ),
  ]);
}
