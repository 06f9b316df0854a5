import type {Reference} from '../../model/reference.js';
import type {Diagnostic, ModelSymbol} from '../../model/types.js';

export type ChangeKind =
  | 'added'
  | 'removed'
  | 'renamed'
  | 'moved'
  | 'signature'
  | 'launch'
  | 'instances'
  | 'directives'
  | 'features'
  | 'resources'
  | 'value'
  | 'body'
  | 'docs';

export type Place = Pick<ModelSymbol, 'id' | 'kind' | 'name' | 'role' | 'file' | 'line' | 'url'>;

/** A kernel that a change reaches, with the names on the way from the kernel to that change. */
export type Affected = Place & {through?: string[]};

export interface Detail {
  what: ChangeKind;
  /** The part that it is about, where there are several: a launcher, or a variant. */
  about?: string;
  before: string;
  after: string;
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
  affects?: Affected[];
  /** It is device code, and no kernel was found that reaches it. */
  untraced?: boolean;
  /** The Python ops that can launch it, or a kernel that it affects. */
  ops?: string[];
}

/** A project against an earlier revision of it. */
export interface Comparison {
  changes: Change[];
  skipped: Diagnostic[];
  base: Reference;
}

export function toPlace({id, kind, name, role, file, line, url}: ModelSymbol): Place {
  return {id, kind, name, role, file, line, url};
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
