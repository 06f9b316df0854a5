import {groupBy, unique} from '../../model/collections.js';
import type {Reference} from '../../model/reference.js';
import type {Diagnostic, ModelSymbol, SymbolKind} from '../../model/types.js';

export type ChangeKind =
  | 'added'
  | 'removed'
  | 'renamed'
  | 'moved'
  | 'exports'
  | 'signature'
  | 'launch'
  | 'instances'
  | 'directives'
  | 'features'
  | 'resources'
  | 'value'
  | 'body'
  | 'meaning'
  | 'conditions'
  | 'cases'
  | 'calls'
  | 'checks'
  | 'docs';

/** A symbol, or the code of a file that lies outside all its symbols. */
export type Place = Pick<ModelSymbol, 'id' | 'name' | 'role' | 'file' | 'line' | 'url'> & {
  kind: SymbolKind | 'file';
  /** For a lambda or a functor that is a kernel: what runs it, such as `thrust::transform`. */
  runBy?: string;
};

/** A kernel that a change reaches, with the names on the way from the kernel to that change. With `launch`, its code does not rest on the change, and a launch of it does. */
export type Affected = Place & {
  through?: string[];
  launch?: boolean;
  /** No followed call leads to the changed function. It only has a name that is used, or may set a variable that is. */
  unsure?: boolean;
};

/** The kernels of a change, under the words that say how it reaches them. */
export function byReach(kernels: Affected[]): [verb: string, kernels: Affected[]][] {
  return Object.entries({
    affects: kernels.filter(({launch, unsure}) => !launch && !unsure),
    'may affect': kernels.filter(({launch, unsure}) => !launch && unsure),
    'feeds the launch of': kernels.filter(({launch, unsure}) => launch && !unsure),
    'may feed the launch of': kernels.filter(({launch, unsure}) => launch && unsure),
  });
}

export interface Detail {
  what: ChangeKind;
  /** The part that it is about, where there are several: a launcher, or a variant. */
  about?: string;
  before: string;
  after: string;
  /** The condition under which it holds. */
  when?: string;
  /** Both in one phrase, which has none of the project's text: `registers 64 → 72, now spills`. */
  summary?: string;
}

export interface Change {
  before?: Place;
  after?: Place;
  what: ChangeKind[];
  /** Code that uses it may have to change. */
  breaking?: boolean;
  details?: Detail[];
  /** The lines that differ, each after a `-` or a `+`. Any other starts with a space. */
  lines?: string[];
  affects?: Affected[];
  /** It is host code that runs these kernels, or a check on the way to them, and the change feeds none of their launches. */
  runs?: Place[];
  /** It is host code that ran these kernels, which are removed. */
  ran?: Place[];
  /** It is host code that leads to these calls of GPU libraries, and to no kernel of the project. */
  libraryCalls?: string[];
  /** It may reach kernels that are not named. */
  untraced?: boolean;
  /** The Python ops that can launch it, or a kernel that it affects. */
  ops?: string[];
  /** The public functions and classes that can. */
  entries?: Place[];
}

/** A project against an earlier revision of it. */
export interface Comparison {
  changes: Change[];
  skipped: Diagnostic[];
  base: Reference;
}

export function toPlace({id, kind, name, role, file, line, url, through}: ModelSymbol): Place {
  return {id, kind, name, role, file, line, url, runBy: through};
}

export function subjectOf({before, after}: Change): Place {
  return (after ?? before)!;
}

/** Text without what reformatting changes: spaces, trailing commas and the kind of quotes. */
export const essence = (text: string): string =>
  text
    .replace(/\s+/g, '')
    .replace(/,(?=[)\]}])/g, '')
    .replaceAll("'", '"');

/** The items that only one side has, if there are any. */
export function differenceOf(what: ChangeKind, before: string[], after: string[], about?: string): Detail[] {
  const only = (ours: string[], theirs: string[]): string => {
    const known = new Set(theirs.map(essence));
    return [...new Set(ours)].filter((item) => item && !known.has(essence(item))).join('; ');
  };
  const detail = {what, about, before: only(before, after), after: only(after, before)};
  return detail.before || detail.after ? [detail] : [];
}

/** The kinds of change that alter the code of a symbol itself. */
const OWN_CODE = new Set<ChangeKind>(['added', 'removed', 'signature', 'directives', 'value', 'body', 'meaning']);

export function changesCode({what}: Pick<Change, 'what'>): boolean {
  return what.some((kind) => OWN_CODE.has(kind));
}

/** What several launchers have alike is said once. The details of one kind stand together. */
export function mergeDetails(details: Detail[]): Detail[] {
  const merged = Array.from(
    groupBy(details, ({what, before, after, when}) => JSON.stringify([what, before, after, when])).values(),
    (same) => ({...same[0]!, about: unique(same.flatMap(({about}) => about ?? [])).join(', ') || undefined}),
  );
  return [...groupBy(merged, ({what}) => what).values()].flat();
}
