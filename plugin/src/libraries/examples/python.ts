import type {ExampleKernel} from '../../meaning/example.js';
import {groupBy} from '../../model/collections.js';
import {fileNameOf} from '../../model/ids.js';
import {blockFor, freeName, joinSections} from './parts.js';

/** The Python for each step of a generated example. */
export interface ExampleWords {
  imports: string[];
  /** A parameter that the runtime supplies, by its type or name. */
  implicitParam?: RegExp;
  sizes(grid: string, block: string, gridValue: string, blockValue: string): string;
  allocate(shape: string, element: string): string;
  /** `implicit` is the type or name of the parameter that the runtime supplies. */
  launch(kernel: string, grid: string, block: string, args: string, implicit: string): string[];
  copyOut(array: string): string;
}

/** Writes calls of Python kernels in these words. A nested kernel cannot be imported, and gets none. */
export function pythonExample(words: ExampleWords): (kernel: ExampleKernel) => string | undefined {
  return (kernel) => (kernel.isNested ? undefined : writePythonExample(kernel, words));
}

function writePythonExample(kernel: ExampleKernel, words: ExampleWords): string {
  const [size, grid, block] = ['size', 'grid', 'block'].map((name) => freeName(name, kernel)) as [
    string,
    string,
    string,
  ];
  const params = kernel.params.flatMap(({name, type: declared, isVariadic, access, inferredType}) => {
    if (isVariadic || words.implicitParam?.test(declared?.text ?? name) || kernel.tuned.includes(name)) return [];
    const type = declared?.text ?? inferredType ?? '';
    const isData = access !== undefined && access !== 'unused';
    const rank = type.includes('[') ? type.split(',').length : Number(isData);
    const element = /^(u?int|float|complex)\d+/.exec(type)?.[0] ?? 'float32';
    const value = /^(float|complex)/.test(type)
      ? '1.0'
      : type.includes('constexpr')
        ? '16'
        : access === 'unused'
          ? '0'
          : size;
    return [{name, rank, element, value, isWritten: rank > 0 && access !== 'read' && access !== 'unused'}];
  });
  const arrays = params.filter(({rank}) => rank > 0);
  const tuple = (items: (string | number)[]): string => `(${items.join(', ')}${items.length === 1 ? ',' : ''})`;
  // Further decorators may supply some of the arguments.
  const isWrapped = (kernel.decorators?.length ?? 0) > 1;
  const extents = blockFor(kernel);
  const sections = [
    [
      ...words.imports,
      `from ${fileNameOf(kernel.path).replace(/\.py$/i, '')} import ${kernel.qualified.split('.')[0]}`,
    ],
    [
      '# Choose these to fit your data.',
      `${size} = ${extents.length > 1 || arrays.some(({rank}) => rank > 2) ? 16 : 256}  # elements along each axis of each array`,
      ...params.filter(({rank}) => rank === 0).map(({name, value}) => `${name} = ${value}`),
      words.sizes(grid, block, tuple(extents.map(() => 1)), tuple(extents)),
    ],
    [...groupBy(arrays, ({rank, element}) => words.allocate(tuple(Array<string>(rank).fill(size)), element))].flatMap(
      ([made, group]) =>
        group.length > 3
          ? [`${group.map(({name}) => name).join(', ')} = (\n    ${made} for _ in range(${group.length})\n)`]
          : group.map(({name}) => `${name} = ${made}`),
    ),
    words.launch(
      kernel.name,
      grid,
      block,
      params.map(({name}) => (isWrapped ? `${name}=${name}` : name)).join(', '),
      kernel.params[0]?.type?.text ?? kernel.params[0]?.name ?? '',
    ),
    arrays.filter(({isWritten}) => isWritten).map(({name}) => `${name}_host = ${words.copyOut(name)}`),
  ];
  return joinSections(sections);
}
