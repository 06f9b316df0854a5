import {unique} from '../../model/collections.js';
import {parseDemangled, plainArgument} from '../../model/demangled.js';
import {spillOf} from '../../model/figures.js';
import type {ModelResource, ModelSymbol} from '../../model/types.js';
import type {Detail} from './change.js';
import type {Side, Sides} from './side.js';

/** `<float, 4> on sm_90`. A kernel's name and parameters may have changed, so they are no part of it. */
function labelOf({instance, arch}: ModelResource): string {
  const {args} = parseDemangled(instance);
  return args ? `<${args.map(plainArgument).join(', ')}> on ${arch}` : arch;
}

function figuresIn(row: ModelResource, {occupancy}: Side): [name: string, value: number | string | undefined][] {
  const own = occupancy.get(row.kernel)?.filter(({instance, arch}) => instance === row.instance && arch === row.arch);
  return [
    ['registers', row.registers],
    ['shared bytes', row.sharedBytes],
    ['stack bytes', row.stackBytes],
    ['blocks per SM', unique(own?.map(({blocks}) => blocks) ?? []).join(' and ') || undefined],
    ['waves per SIMD', row.wavesPerSimd],
    ['spilled bytes', spillOf(row)],
  ];
}

/** A figure counts if both sides have it. */
export function compareResources(before: ModelSymbol, after: ModelSymbol, {old, current}: Sides): Detail[] {
  const earlier = new Map(old.resources.get(before.id)?.map((row) => [labelOf(row), row]));
  return (current.resources.get(after.id) ?? []).flatMap((row): Detail[] => {
    const oldRow = earlier.get(labelOf(row));
    const news = figuresIn(row, current);
    const changed = (oldRow ? figuresIn(oldRow, old) : [])
      .map(([name, was], i) => ({name, was, is: news[i]![1]}))
      .filter(({was, is}) => was !== undefined && is !== undefined && was !== is);
    const phrases = changed.map(({name, was, is}) =>
      name === 'spilled bytes' && (!was || !is) ? (is ? 'now spills' : 'no longer spills') : `${name} ${was} → ${is}`,
    );
    const listOf = (side: 'was' | 'is'): string => changed.map((figure) => `${figure.name} ${figure[side]}`).join(', ');
    return changed.length > 0
      ? [
          {
            what: 'resources',
            about: labelOf(row),
            before: listOf('was'),
            after: listOf('is'),
            summary: phrases.join(', '),
          },
        ]
      : [];
  });
}
