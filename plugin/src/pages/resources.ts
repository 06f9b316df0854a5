import {compareNaturally, compareText, groupBy, unique, uniqueBy} from '../model/collections.js';
import {variantOf} from '../model/demangled.js';
import {spillOf} from '../model/figures.js';
import {MAX_THREADS, occupancyOf, WARP_SIZE} from '../model/occupancy.js';
import type {RefResource, RefSymbol} from '../model/reference.js';
import type {PageContext} from './context.js';
import type {KernelRow, OccupancyCurve, ResourceRow, Resources} from './props.js';

const MAX_CURVES = 3;
const MAX_ROWS = 512;

const percent = (share: number): number => Math.round(share * 100);

/** One for each amount of dynamic shared memory that it is launched with. */
function toCurves(resource: RefResource, label: string): OccupancyCurve[] {
  const {arch, registers, sharedBytes, barriers, occupancy} = resource;
  if (sharedBytes === undefined) return [];
  return unique(occupancy.length > 0 ? occupancy.map(({dynamicBytes}) => dynamicBytes) : [0]).flatMap((dynamic) => {
    const sizes = Array.from({length: MAX_THREADS / WARP_SIZE}, (_, i) => (i + 1) * WARP_SIZE);
    const each = sizes.flatMap(
      (threads) => occupancyOf(arch, {registers, barriers, threads, sharedBytes: sharedBytes + dynamic}) ?? [],
    );
    const launches = occupancy.filter(({dynamicBytes}) => dynamicBytes === dynamic).map(({threads}) => threads);
    return each.length > 0
      ? [{label, percents: each.map(({share}) => percent(share)), launches: unique(launches)}]
      : [];
  });
}

export function toResources(kernel: RefSymbol, context: PageContext): Resources | undefined {
  const {index} = context;
  const labelled = kernel
    .kernel!.resources.map((resource) => ({
      resource,
      variant: kernel.kernel!.through ? '' : variantOf(resource.instance),
    }))
    .sort(
      (a, b) =>
        compareNaturally(a.variant, b.variant) ||
        compareNaturally(a.resource.arch, b.resource.arch) ||
        compareText(a.resource.instance, b.resource.instance),
    );
  if (labelled.length === 0) return undefined;
  const rows = labelled.map(({resource, variant}): ResourceRow => {
    const {arch, registers, sharedBytes, stackBytes, wavesPerSimd, occupancy} = resource;
    const launches = uniqueBy(occupancy, ({threads, blocks}) => `${threads} ${blocks}`).map((launch) => ({
      text: `${percent(launch.share)}%`,
      href: context.lineHref(index.fileOf(launch), launch.line),
      note: `${launch.blocks} × ${launch.threads} threads, limited by ${launch.limit}`,
    }));
    return {
      variant,
      arch,
      registers,
      sharedBytes,
      stackBytes,
      spillBytes: spillOf(resource),
      occupancy: wavesPerSimd === undefined ? launches : [{text: `${wavesPerSimd} waves per SIMD`}],
    };
  });
  const hasDynamic = kernel.kernel!.allocations.some(({space}) => space === 'dynamic-shared');
  // Without its dynamic shared memory, a curve would promise too much.
  const curves = labelled
    .filter(({resource}) => resource.occupancy.length > 0 || (!hasDynamic && !resource.isUnlinked))
    .flatMap(({resource, variant}) => toCurves(resource, variant ? `<${variant}> on ${resource.arch}` : resource.arch))
    .sort((a, b) => Number(b.launches.length > 0) - Number(a.launches.length > 0));
  const alike = [...groupBy(curves, ({percents}) => `${percents}`).values()].map((same) => ({
    ...same[0]!,
    label:
      same.length > 2 ? `${same[0]!.label} and ${same.length - 1} more` : same.map(({label}) => label).join(' and '),
    launches: unique(same.flatMap(({launches}) => launches)),
  }));
  return {
    count: rows.length,
    isUnlinked: labelled.some(({resource}) => resource.isUnlinked) || undefined,
    isStale: labelled.some(({resource}) => resource.isStale) || undefined,
    rows: rows.slice(0, MAX_ROWS),
    curves: alike.slice(0, MAX_CURVES),
    moreCurves: Math.max(0, alike.length - MAX_CURVES),
  };
}

/** The worst of a kernel's instances and architectures, for the index. */
export function worstFiguresOf({kernel}: RefSymbol): Pick<KernelRow, 'registers' | 'spills' | 'occupancy'> {
  const {resources} = kernel!;
  const most = (values: number[]): number | undefined =>
    values.length > 0 ? values.reduce((a, b) => Math.max(a, b)) : undefined;
  const emptiest = most(resources.flatMap(({occupancy}) => occupancy.map(({share}) => 100 - percent(share))));
  return {
    registers: most(resources.map(({registers}) => registers)),
    spills: most(resources.flatMap((resource) => spillOf(resource) ?? [])),
    occupancy: emptiest === undefined ? undefined : 100 - emptiest,
  };
}
