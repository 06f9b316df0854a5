import {groupBy, highest, unique} from '../../model/collections.js';
import {LAUNCH_SETTINGS} from '../../model/constants.js';
import {plural} from '../../model/diagnostics.js';
import {isOfNewKind} from '../../model/migrations.js';
import type {ModelLaunch, ModelSymbol} from '../../model/types.js';
import {differenceOf, essence, type Detail} from './change.js';
import type {Side, Sides} from './side.js';

const MAX_LISTED_INSTANCES = 6;

function spellTuning({tuning}: ModelSymbol): string[] {
  const rows =
    tuning?.rows.map((row) => row.flatMap((cell, i) => (cell ? `${tuning.columns[i]}=${cell}` : [])).join(', ')) ?? [];
  return [...rows, ...(tuning?.keys.map((key) => `tuned by ${key}`) ?? [])];
}

/** For each of the fewer sites, the likest of the others that keeps both in their order. Those left over go last. */
function alignTo(fewer: string[][], more: string[][]): string[][] {
  const picked: number[] = [];
  for (const [i, site] of fewer.entries()) {
    const first = (picked.at(-1) ?? -1) + 1;
    const places = [...more.keys()].slice(first, more.length - (fewer.length - i - 1));
    picked.push(highest(places, (place) => more[place]!.filter((part) => site.includes(part)).length)[0]!);
  }
  return [...picked.map((place) => more[place]!), ...more.filter((_, place) => !picked.includes(place))];
}

/** A variable that the other site uses, and has no value for, may well keep the values that it has here. */
function comparableWith(other: string[], parts: string[]): string[] {
  const words = new Set(other.flatMap((part) => part.split(/\W+/)));
  const isKnownThere = (name: string): boolean =>
    other.some((part) => part.startsWith(`${name} = `) && part !== `${name} = ${name}`);
  const isPassedOn = (name: string): boolean => [other, parts].some((all) => all.includes(`${name} = ${name}`));
  return parts.filter((part) => {
    const [, name] = /^(\w+) = /.exec(part) ?? [];
    return !name || (part !== `${name} = ${name}` && (!words.has(name) || isKnownThere(name) || !isPassedOn(name)));
  });
}

/** Sites that are the same on both sides are set aside, and the rest are paired. */
function compareSettings(launcher: string, before: string[][], after: string[][]): Detail[] {
  const without = (ours: string[][], theirs: string[][]): string[][] => {
    const rest = theirs.map((site) => essence(site.join()));
    return ours.filter((site) => {
      const twin = rest.indexOf(essence(site.join()));
      if (twin >= 0) rest.splice(twin, 1);
      return twin < 0;
    });
  };
  const [olds, news] = [without(before, after), without(after, before)];
  const [gone, come] = olds.length > news.length ? [alignTo(news, olds), news] : [olds, alignTo(olds, news)];
  const settingsOf = (site: string[] | undefined): string[] =>
    site
      ? [site.filter((part) => !/^[\w. ]+ = /.test(part) || part.startsWith('template')).join(', ') || 'a launch']
      : [];
  return Array.from({length: Math.max(gone.length, come.length)}, (_, i) => {
    const [one, other] = [gone[i], come[i]];
    // One of two launches that are alike has come or gone.
    const isCopy = !(one && other) && (one ? after : before).some((site) => `${site}` === `${one ?? other}`);
    const summary = `${before.length} → ${plural(after.length, 'launch', 'launches')}`;
    if (isCopy) return [{what: 'launch' as const, about: launcher, before: '', after: '', summary}];
    return one && other
      ? differenceOf('launch', comparableWith(other, one), comparableWith(one, other), launcher)
      : differenceOf('launch', settingsOf(one), settingsOf(other), launcher);
  }).flat();
}

/** After `grid = (n,)`, a launch with `grid` has the grid `(n,)`. */
function withoutBareNames(launch: ModelLaunch): ModelLaunch {
  let own = launch;
  for (const setting of LAUNCH_SETTINGS) {
    const {[setting]: name = '', values = []} = own;
    const [only, other] = /^\w+$/.test(name) ? values.filter((value) => value.startsWith(`${name} = `)) : [];
    const isUsedOnce =
      [...LAUNCH_SETTINGS.map((one) => own[one]), ...values]
        .join()
        .split(/\W+/)
        .filter((word) => word === name).length === 2;
    if (only && !other && isUsedOnce)
      own = {...own, [setting]: only.slice(name.length + 3), values: values.filter((value) => value !== only)};
  }
  return own;
}

export function compareLaunches(before: ModelSymbol, after: ModelSymbol, sides: Sides): Detail[] {
  const {old, current, successors, compares} = sides;
  const {terms} = current.dialectOf(after);
  const isPlain = !compares('launch values');
  const spell = (launch: ModelLaunch): string[] => {
    const {block, threadsPerBlock, values = []} = launch;
    const count = threadsPerBlock && String(threadsPerBlock) !== block && !isPlain ? ` (${threadsPerBlock})` : '';
    const settings = LAUNCH_SETTINGS.filter((setting) => launch[setting] && !(isPlain && setting === 'range')).map(
      (setting) =>
        setting === 'block'
          ? `${terms.blockUnit ? terms.block : setting} ${block}${count}`
          : `${setting} ${launch[setting]}`,
    );
    return [...settings, ...(isPlain ? [] : values)];
  };
  const olds = groupBy(
    old.launches.get(before.id) ?? [],
    ({from = '', file}) => successors.get(from)?.id ?? (from ? `gone ${from}` : file),
  );
  const news = groupBy(current.launches.get(after.id) ?? [], ({from, file}) => from ?? file);
  const sitesOf = (launches: ModelLaunch[] = []): string[][] => launches.map(spell);
  const nameOf = (key: string): string =>
    (current.symbols.get(key) ?? old.symbols.get(olds.get(key)?.[0]?.from ?? ''))?.name ?? key;
  // A launch that only moves to another function is no change.
  const isLone = (key: string): boolean => !olds.has(key) || !news.has(key);
  const lone = (launches: Map<string, ModelLaunch[]>): string =>
    `${[...launches]
      .flatMap(([key, own]) => (isLone(key) ? sitesOf(own) : []))
      .map(String)
      .sort()}`;
  const hasOnlyMoved = essence(lone(olds)) === essence(lone(news));
  // An earlier release may have read the same launcher otherwise.
  const isSameCode = (key: string): boolean => {
    const launcher = current.symbols.get(key);
    return (
      !launcher ||
      isOfNewKind(launcher.file) ||
      old.symbols.get(key)?.bodyHash === launcher.bodyHash ||
      !!current.graph.pieceOf(launcher)?.doubt
    );
  };
  const launchers = unique([...olds.keys(), ...news.keys()]).filter(
    (key) => !(isLone(key) && hasOnlyMoved) && (compares('launches') || !isSameCode(key)),
  );
  // Launches that leave one function and come to another are compared with each other.
  const [left, came] = [olds, news].map((side) => launchers.filter((key) => isLone(key) && side.has(key))) as [
    string[],
    string[],
  ];
  const moved = left.length === 1 && came.length === 1 ? [left[0]!, came[0]!] : [];
  const pairs = [
    ...launchers.filter((key) => !moved.includes(key)).map((key) => [key, key]),
    ...(moved.length > 0 ? [moved] : []),
  ];
  const ownOf = (kernel: ModelSymbol): string[] => [
    kernel.launchBounds ? `bounds ${kernel.launchBounds}` : '',
    ...(compares('launches') ? spellTuning(kernel) : []),
  ];
  return [
    ...pairs.flatMap(([was, is]) => {
      const compare = (change: (launch: ModelLaunch) => ModelLaunch): Detail[] =>
        compareSettings(nameOf(is!), sitesOf(olds.get(was!)?.map(change)), sitesOf(news.get(is!)?.map(change)));
      return !isPlain && compare(withoutBareNames).length === 0 ? [] : compare((launch) => launch);
    }),
    ...differenceOf('launch', ownOf(before), ownOf(after)),
  ];
}

export const hasAllVariants = ({incomplete}: ModelSymbol): boolean => incomplete?.instances === undefined;

export function compareInstances(before: ModelSymbol, after: ModelSymbol, {old, current, compares}: Sides): Detail[] {
  if (!compares('instances')) return [];
  const listOf = (side: Side, {id}: ModelSymbol): string[] =>
    side.instances.get(id)?.map((instance) => `<${instance.arguments}>`) ?? [];
  const shorten = (list: string): string => {
    const items = list.split('; ');
    const more = items.length - MAX_LISTED_INSTANCES;
    return more > 0 ? `${items.slice(0, MAX_LISTED_INSTANCES).join('; ')} and ${more} more` : list;
  };
  const [olds, news] = [listOf(old, before), listOf(current, after)];
  const [was, is] = [olds, news].map((list) => new Set(list).size);
  return differenceOf('instances', olds, news).map((detail) => {
    const [gone, come] = [shorten(detail.before), shorten(detail.after)];
    if (hasAllVariants(before) === hasAllVariants(after))
      return {...detail, before: gone, after: come, summary: was === is ? undefined : `${was} → ${is} variants`};
    // A variant that is missing from a partial list may be there all the same.
    return hasAllVariants(before)
      ? {...detail, before: '', after: come, summary: `${was} → an unknown number of variants`}
      : {...detail, before: gone, after: '', summary: `an unknown number → ${plural(is!, 'variant')}`};
  });
}
