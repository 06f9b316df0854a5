import type {Analysis} from '../analyze/index.js';
import {parseType} from '../link/cpp/type-text.js';
import type {Entity} from '../link/program.js';
import {unique} from '../model/collections.js';

/** The largest block of the usual shape for its axes that the kernel's launch bounds allow. */
export function blockFor(kernel: Entity, analysis: Analysis): number[] {
  const axes = analysis.axesOf(kernel) ?? ['x'];
  const block = axes.includes('z') ? [8, 8, 4] : axes.includes('y') ? [16, 16] : [axes.length > 0 ? 256 : 1];
  const written = /^[\w:]+(?=,|$)/.exec(kernel.launchBounds ?? '')?.[0];
  const bound =
    written && (Number(written) || analysis.evaluator.numberOf({expr: {op: 'name', name: written}}, kernel));
  while (bound && block.reduce((a, b) => a * b) > bound) block[block.indexOf(Math.max(...block))]! /= 2;
  return block;
}

/** A name for the example's own use that no parameter has. */
export function freeName(wanted: string, kernel: Entity): string {
  return [...kernel.params!, ...(kernel.templateParams ?? [])].some(({name}) => name === wanted) ||
    kernel.name === wanted
    ? freeName(`${wanted}_`, kernel)
    : wanted;
}

/** A CUDA or HIP call of the kernel: choose sizes, allocate, copy in, launch, synchronise, copy out. */
export function generateCpp(kernel: Entity, analysis: Analysis): string {
  const api = kernel.dialect.id;
  const [count, grid, block, shared] = ['count', 'grid', 'block', 'sharedBytes'].map((name) =>
    freeName(name, kernel),
  ) as [string, string, string, string];
  const templateParams = (kernel.templateParams ?? [])
    .filter((param) => !param.isVariadic)
    .map((param, i) => ({...param, name: param.name || `Arg${i}`}));
  const params = kernel
    .params!.filter((param) => !param.isVariadic)
    .map(({name, type = 'int'}, i) => {
      const {pointers, isConst} = parseType(type);
      const plain = type
        .replace(/\b(const|volatile|__restrict__|__restrict|__grid_constant__)\b|&/g, '')
        .replace(/\[\w*\]/, '*')
        .replace(/\s+/g, ' ')
        .trim();
      const access = analysis.accessOf(kernel, i);
      const element = plain.replace(/\s*\*$/, '').replace(/^void$/, 'char');
      return {
        name: name || `arg${i}`,
        plain,
        element,
        isArray: pointers === 1 && plain.endsWith('*'),
        isRead: access !== 'write' && access !== 'unused',
        isWritten: !isConst && access !== 'read' && access !== 'unused',
      };
    });
  const arrays = params.filter(({isArray}) => isArray);
  const bytes = ({element}: (typeof arrays)[number]): string => `${count} * sizeof(${element})`;
  const dynamic = analysis.memoryOf(kernel).allocations.find(({space}) => space === 'dynamic-shared');
  const scalar = (type: string): string =>
    type === 'bool'
      ? ' = false'
      : /^(float|double)$/.test(type)
        ? ' = 1'
        : /\b(u?int\d*(_t)?|long|short|unsigned|size_t)\b/.test(type) && !/[*<(]/.test(type)
          ? ' = 16'
          : '{}';
  const name =
    kernel.qualified +
    (templateParams.length > 0
      ? `<${templateParams.map((param) => param.name).join(', ')}>`
      : kernel.specializes
        ? `<${kernel.specializes.join(', ')}>`
        : '');
  const sections = [
    kernel.scope && !kernel.owner ? [`using namespace ${kernel.scope};`] : [],
    [
      '// Choose these to fit your data.',
      ...templateParams.map((param) =>
        param.isType
          ? `using ${param.name} = ${param.default ?? 'float'};`
          : `constexpr auto ${param.name} = ${param.default ?? (kernel.template!.includes(`bool ${param.name}`) ? 'false' : '16')};`,
      ),
      ...(arrays.length > 0 ? [`const size_t ${count} = 65536; // elements in each array`] : []),
      ...params
        .filter(({isArray}) => !isArray)
        .map(
          (param) =>
            `${param.plain.includes('(') ? `std::add_const_t<${param.plain}>` : param.plain} ${param.name}${scalar(param.plain)};`,
        ),
      `const dim3 ${grid}(1), ${block}(${blockFor(kernel, analysis).join(', ')});`,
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
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
