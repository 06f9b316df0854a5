/** Sorts changes by what they mean for the kernels. The comment and the page both show them so. */
import {groupBy, unique, uniqueBy} from '../../model/collections.js';
import {plural} from '../../model/diagnostics.js';
import {isTestPath} from '../../model/ids.js';
import type {Diagnostic} from '../../model/types.js';
import {changesCode, subjectOf, type Change, type ChangeKind, type Place} from './change.js';

export const KIND_LABELS: Record<ChangeKind, string> = {
  added: 'added',
  removed: 'removed',
  renamed: 'renamed',
  moved: 'moved',
  exports: 'exports',
  signature: 'signature',
  launch: 'launch configuration',
  instances: 'variants',
  directives: 'pragmas and options',
  features: 'features',
  resources: 'resources',
  value: 'value',
  body: 'body',
  meaning: 'names',
  conditions: 'conditions',
  cases: 'cases in which it runs',
  calls: 'calls that lead to kernels',
  checks: 'checks',
  docs: 'docs',
};

const TITLES = {
  breaking: 'Breaking changes',
  added: 'Added',
  code: 'Changes to the code of kernels',
  launch: 'Changes to launches',
  host: 'Other changes to code that runs kernels',
  untraced: 'Not traced',
  tests: 'Changes to tests',
  none: 'Changes that lead to no kernel',
  moved: 'Moved',
  docs: 'Documentation only',
};

const isKernel = (change: Change): boolean => subjectOf(change).role === 'kernel';
const isOnlyDocs = ({what}: Change): boolean => `${what}` === 'docs';
const isOnlyMoved = ({what}: Change): boolean => `${what}` === 'moved';
const isOnlyRenamed = ({what}: Change): boolean => `${what}` === 'renamed';
const isOnlyLaunched = (change: Change): boolean =>
  isKernel(change) &&
  !isOnlyDocs(change) &&
  change.what.every((kind) => /^(launch|conditions|cases|instances|docs)$/.test(kind));

function sectionOf(change: Change): keyof typeof TITLES {
  const {breaking, before, affects = [], runs, libraryCalls, untraced} = change;
  if (breaking) return 'breaking';
  if (isOnlyDocs(change)) return 'docs';
  if (!before && affects.length === 0) return 'added';
  if (isOnlyLaunched(change)) return 'launch';
  if (isOnlyMoved(change) && affects.length === 0) return 'moved';
  if (isKernel(change) || affects.some(({launch}) => !launch)) return 'code';
  if (affects.length > 0 || change.ran) return 'launch';
  if (untraced) return 'untraced';
  return (runs ?? libraryCalls) ? 'host' : isTestPath(subjectOf(change).file) ? 'tests' : 'none';
}

/** The changes under the headings that they are shown with, the breaking ones first. */
export function toSections(changes: Change[]): {title: string; changes: Change[]}[] {
  const sections = groupBy(changes, (change): string => sectionOf(change));
  return Object.entries(TITLES).flatMap(([key, title]) =>
    sections.has(key) ? {title, changes: sections.get(key)!} : [],
  );
}

/** The kernels that changes reach, and that have no row of their own. */
export function affectedBy(changes: Change[]): Set<string> {
  const changed = new Set(changes.flatMap((change) => (change.after && !isOnlyDocs(change) ? change.after.id : [])));
  return new Set(changes.flatMap(({affects = []}) => affects.flatMap(({id}) => (changed.has(id) ? [] : id))));
}

export interface Runners {
  /** How they bear on the changes: "that run them", for the kernels that the headline counts, or else words for other code. */
  relation: string;
  ops: string[];
  entries: Place[];
}

/** The ops and the public functions that run the kernels that have changed, and then those that run only other changed code. */
export function runnersOf(changes: Change[]): Runners[] {
  const keyOf = ({file, name}: Place): string => `${file} ${name}`;
  const gather = (own: Change[]): Omit<Runners, 'relation'> => ({
    ops: unique(own.flatMap(({ops = []}) => ops)).sort(),
    entries: uniqueBy(
      own.flatMap(({entries = []}) => entries),
      keyOf,
    ),
  });
  const [first, all] = [gather(changes.filter((change) => isKernel(change) || change.affects)), gather(changes)];
  const told = new Set(first.entries.map(keyOf));
  return [
    {relation: 'that run them', ...first},
    {
      relation: countKernels(changes).length > 0 ? 'that run other changed code' : 'concerned',
      ops: all.ops.filter((op) => !first.ops.includes(op)),
      entries: all.entries.filter((entry) => !told.has(keyOf(entry))),
    },
  ];
}

/** Each kernel counts once, under the first of these that holds for it. */
function countKernels(changes: Change[]): string[] {
  const idsOf = (test: (change: Change) => boolean): string[] =>
    changes
      .filter((change) => isKernel(change) && test(change))
      .map((change) => `${change.after?.id ?? `gone ${change.before!.id}`}`);
  const reached = changes.flatMap(({affects = []}) => affects);
  const counted = new Set<string>();
  return Object.entries({
    added: idsOf(({before}) => !before),
    removed: idsOf(({after}) => !after),
    changed: idsOf(
      (change) =>
        !isOnlyDocs(change) &&
        !isOnlyLaunched(change) &&
        !isOnlyMoved(change) &&
        !isOnlyRenamed(change) &&
        (changesCode(change) || !reached.some(({id}) => id === change.after!.id)),
    ),
    'affected by code beneath': reached.flatMap(({id, launch, unsure}) => (launch || unsure ? [] : id)),
    'launched differently': idsOf(isOnlyLaunched),
    renamed: idsOf(isOnlyRenamed),
    'perhaps affected by code beneath': reached.flatMap(({id, launch, unsure}) => (unsure && !launch ? id : [])),
    'perhaps launched differently': reached.map(({id}) => id),
    moved: idsOf(isOnlyMoved),
  }).flatMap(([verb, ids]) => {
    const earlier = counted.size;
    for (const id of ids) counted.add(id);
    const count = counted.size - earlier;
    return count > 0
      ? `${plural(count, 'kernel')} ${verb.replace('beneath', count > 1 ? 'beneath them' : 'beneath it')}`
      : [];
  });
}

/** What keeps a comparison from being whole. */
export interface Limits {
  skipped?: Diagnostic[];
  /** One side is a model that an earlier release saved. */
  isPartial?: boolean;
  doubtful?: Place[];
}

export const PARTIAL =
  'One side is a model that an earlier release saved. It shows changed signatures, values and bodies. It cannot show a changed comment, launch argument, condition, variant, initializer, base class or import, a new variable or field, or moved brackets in Python.';

export function countChanges(changes: Change[], {skipped = [], isPartial}: Limits = {}): string {
  const others = changes.filter((change) => !isKernel(change) || isOnlyDocs(change)).length;
  const untraced = changes.filter((change) => change.untraced).length;
  const isWhole = untraced + skipped.length === 0 && !isPartial;
  if (changes.length === 0 && isWhole) return 'No kernel or other documented symbol has changed.';
  const none = !isWhole
    ? 'No kernel is known to have changed'
    : changes.some(({runs, libraryCalls}) => runs ?? libraryCalls)
      ? "No kernel's code changed, but code that runs kernels did"
      : 'No kernel changed';
  const sentence = [
    countKernels(changes).join(', ') || none,
    others > 0 && plural(others, 'other change'),
    untraced > 0 && `${untraced} of the changes could not be traced`,
    skipped.length > 0 && `${plural(skipped.length, 'file')} skipped`,
  ];
  return `${sentence.filter(Boolean).join('; ')}.`;
}

export const UNTRACED = 'it may reach kernels in ways that could not be traced';
