import type {Analysis} from '../../analyze/index.js';
import type {Entity} from '../../link/program.js';
import {groupBy} from '../../model/collections.js';
import {fileNameOf} from '../../model/ids.js';
import {blockFor, freeName, joinSections} from './parts.js';

/** A call of a Python kernel, in the words that its dialect gives. */
export function generatePython(kernel: Entity, analysis: Analysis): string {
  const words = kernel.dialect.example!;
  const [size, grid, block] = ['size', 'grid', 'block'].map((name) => freeName(name, kernel)) as [
    string,
    string,
    string,
  ];
  const params = kernel.params!.flatMap(({name, type: declared, isVariadic}, i) => {
    if (isVariadic || words.implicitParam?.test(declared ?? name) || kernel.tuning?.columns.includes(name)) return [];
    const type = declared ?? analysis.inferredTypeOf(kernel, i) ?? '';
    const access = analysis.accessOf(kernel, i);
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
  const extents = blockFor(kernel, analysis);
  const sections = [
    [
      ...words.imports,
      `from ${fileNameOf(kernel.unit.path).replace(/\.py$/i, '')} import ${kernel.qualified.split('.')[0]}`,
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
      kernel.params![0]?.type ?? kernel.params![0]?.name ?? '',
    ),
    arrays.filter(({isWritten}) => isWritten).map(({name}) => `${name}_host = ${words.copyOut(name)}`),
  ];
  return joinSections(sections);
}
