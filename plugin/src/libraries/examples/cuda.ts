import type {ExampleKernel} from '../../meaning/example.js';
import {unique} from '../../model/collections.js';
import {blockFor, declareScalar, describeParams, freeName, joinSections} from './parts.js';

/** A CUDA or HIP call of the kernel: choose sizes, allocate, copy in, launch, synchronise, copy out. */
export function writeCudaExample(kernel: ExampleKernel, api: 'cuda' | 'hip'): string {
  const [count, grid, block, shared] = ['count', 'grid', 'block', 'sharedBytes'].map((name) =>
    freeName(name, kernel),
  ) as [string, string, string, string];
  const templateParams = (kernel.templateParams ?? [])
    .filter((param) => !param.isVariadic)
    .map((param, i) => ({...param, name: param.name || `Arg${i}`}));
  const params = describeParams(kernel);
  const arrays = params.filter(({isArray}) => isArray);
  const bytes = ({element}: (typeof arrays)[number]): string => `${count} * sizeof(${element})`;
  const dynamic = kernel.dynamicShared;
  const name =
    kernel.qualified +
    (templateParams.length > 0
      ? `<${templateParams.map((param) => param.name).join(', ')}>`
      : kernel.specializes
        ? `<${kernel.specializes.map(({text}) => text).join(', ')}>`
        : '');
  const sections = [
    kernel.scope && !kernel.isNested ? [`using namespace ${kernel.scope};`] : [],
    [
      '// Choose these to fit your data.',
      ...templateParams.map((param) =>
        param.isType
          ? `using ${param.name} = ${param.default?.text ?? 'float'};`
          : `constexpr auto ${param.name} = ${param.default?.text ?? (param.isFlag ? 'false' : '16')};`,
      ),
      ...(arrays.length > 0 ? [`const size_t ${count} = 65536; // elements in each array`] : []),
      ...params.filter(({isArray}) => !isArray).map(declareScalar),
      `const dim3 ${grid}(1), ${block}(${blockFor(kernel).join(', ')});`,
      ...(dynamic
        ? [`const size_t ${shared} = ${block}.x * ${block}.y * ${block}.z * ${dynamic.elementBytes ?? 8};`]
        : []),
    ],
    arrays.flatMap((array) => [`${array.element}* ${array.name};`, `${api}Malloc(&${array.name}, ${bytes(array)});`]),
    arrays.flatMap((array) => [
      ...(array.isRead || array.isWritten
        ? [`std::vector<${array.element === 'bool' ? 'char' : array.element}> host_${array.name}(${count});`]
        : []),
      ...(array.isRead
        ? [`${api}Memcpy(${array.name}, host_${array.name}.data(), ${bytes(array)}, ${api}MemcpyHostToDevice);`]
        : []),
    ]),
    [
      `${name}<<<${grid}, ${block}${dynamic ? `, ${shared}` : ''}>>>(${params.map((param) => param.name).join(', ')});`,
      `${api}DeviceSynchronize();`,
    ],
    [
      ...arrays
        .filter(({isWritten}) => isWritten)
        .map(
          (array) =>
            `${api}Memcpy(host_${array.name}.data(), ${array.name}, ${bytes(array)}, ${api}MemcpyDeviceToHost);`,
        ),
      ...unique(arrays.map((array) => `${api}Free(${array.name});`)),
    ],
  ];
  return joinSections(sections);
}
