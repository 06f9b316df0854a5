import {groupBy} from '../../model/collections.js';
import {plural} from '../../model/diagnostics.js';
import type {Diagnostic} from '../../model/types.js';
import {subjectOf, type Affected, type Change, type ChangeKind, type Detail, type Place} from './change.js';

/** GitHub takes 65,536 characters in a comment. This leaves room for a workflow's own lines. */
const MAX_COMMENT_BYTES = 60_000;
const MAX_CODE_LENGTH = 300;
/** Past this many, affected kernels are only counted. */
const MAX_NAMED = 12;
const MAX_DETAILS = 6;

export const KIND_LABELS: Record<ChangeKind, string> = {
  added: 'added',
  removed: 'removed',
  renamed: 'renamed',
  moved: 'moved',
  signature: 'signature',
  launch: 'launch configuration',
  instances: 'variants',
  directives: 'pragmas and options',
  features: 'features',
  resources: 'resources',
  value: 'value',
  body: 'body',
  docs: 'docs',
};

function labelOfPlace({role, kind}: Place): string {
  return role === 'kernel' ? role : role ? `${role} function` : kind;
}

/** The changes under the headings that they are shown with, the breaking ones first. */
export function toSections(changes: Change[]): {title: string; changes: Change[]}[] {
  const titleOf = ({breaking, before, what}: Change): string =>
    breaking ? 'Breaking changes' : !before ? 'Added' : `${what}` === 'docs' ? 'Documentation only' : 'Changed';
  return ['Breaking changes', 'Added', 'Changed', 'Documentation only']
    .map((title) => ({title, changes: changes.filter((change) => titleOf(change) === title)}))
    .filter((section) => section.changes.length > 0);
}

/** The kernels that changes reach, and that have no change of their own to their code. */
export function affectedBy(changes: Change[]): Set<string> {
  const changed = new Set(changes.flatMap(({after, what}) => (after && `${what}` !== 'docs' ? after.id : [])));
  return new Set(changes.flatMap(({affects = []}) => affects.flatMap(({id}) => (changed.has(id) ? [] : id))));
}

export function countChanges(changes: Change[], skipped: Diagnostic[] = []): string {
  const kernels = changes.filter((change) => subjectOf(change).role === 'kernel');
  const parts = Object.entries({
    added: kernels.filter(({before}) => !before).length,
    removed: kernels.filter(({after}) => !after).length,
    changed: kernels.filter(({before, after}) => before && after).length,
    affected: affectedBy(changes).size,
  }).flatMap(([verb, count]) => (count > 0 ? `${plural(count, 'kernel')} ${verb}` : []));
  const others = changes.length - kernels.length;
  const untraced = changes.filter((change) => change.untraced).length;
  if (changes.length + skipped.length === 0) return 'No kernel or other documented symbol has changed.';
  const sentence = [
    parts.join(', ') || (untraced + skipped.length > 0 ? 'No kernel is known to have changed' : 'No kernel changed'),
    others > 0 && `${plural(others, 'other symbol')} changed`,
    untraced > 0 && `${plural(untraced, 'change')} could not be traced to a kernel`,
    skipped.length > 0 && `${plural(skipped.length, 'file')} skipped`,
  ];
  return `${sentence.filter(Boolean).join('; ')}.`;
}

/** All of the project's text goes in code spans, where GitHub reads no markup and no mention. */
function code(text: string): string {
  const flat = text
    .replace(/[\s\p{C}]+/gu, ' ')
    .replaceAll('`', "'")
    .trim();
  return `\`${flat.slice(0, MAX_CODE_LENGTH) || ' '}${flat.length > MAX_CODE_LENGTH ? '…' : ''}\``;
}

function spellDetail({before, after, summary}: Detail): string {
  if (summary) return summary;
  return !before ? `adds ${code(after)}` : !after ? `drops ${code(before)}` : `${code(before)} → ${code(after)}`;
}

export interface Addresses {
  /** A site of the new version, and below it the page of changes. */
  site?: string;
  changes?: string;
}

function toItem(change: Change, {site, changes}: Addresses): string {
  const {after, what, details = [], affects = [], ops = [], untraced} = change;
  const link = (text: string, url: string | undefined): string =>
    site && url && /^\/[\w./#-]*$/.test(url) ? `[${text}](${site}${url})` : text;
  const linkTo = ({name, url}: Place): string => link(code(name), url);
  const spellAffected = ([through, kernels]: [string, Affected[]]): string =>
    `affects ${kernels.map(linkTo).join(', ')}${through ? ` through ${code(through)}` : ''}`;
  const reach =
    affects.length > MAX_NAMED
      ? [`affects ${link(plural(affects.length, 'kernel'), changes)}`]
      : [...groupBy(affects, ({through = []}) => through.join(' → '))].map(spellAffected);
  const subject = subjectOf(change);
  const lines = [
    ...details
      .slice(0, MAX_DETAILS)
      .map(
        (detail) =>
          `${KIND_LABELS[detail.what]}${detail.about ? ` (${code(detail.about)})` : ''}: ${spellDetail(detail)}`,
      ),
    ...(details.length > MAX_DETAILS
      ? [`and ${link(plural(details.length - MAX_DETAILS, 'more difference'), changes)}`]
      : []),
    ...reach,
    ...(untraced ? ['no kernel was found that reaches it'] : []),
    ...(ops.length > 0
      ? [`reaches ${ops.length > MAX_NAMED ? plural(ops.length, 'op') : ops.map(code).join(', ')}`]
      : []),
  ];
  const name = after ? linkTo(after) : code(subject.name);
  const kinds = what.map((kind) => KIND_LABELS[kind]).join(', ');
  return [
    `- ${name}, ${labelOfPlace(subject)} in ${code(subject.file)}: ${kinds}`,
    ...lines.map((line) => `  - ${line}`),
  ].join('\n');
}

/** The changes as a pull request's comment. With the address of a site of the new version, names link into it. */
export function toMarkdown(changes: Change[], addresses: Addresses = {}, skipped: Diagnostic[] = []): string {
  const site = addresses.site
    ?.replace(/\/+$/, '')
    .replace(/[()<>\s]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
  const sections = [
    {
      title: 'Skipped, and so not compared',
      items: skipped.map(({file, message}) => `- ${code(file)}: ${code(message)}`),
    },
    ...toSections(changes).map(({title, changes: own}) => ({
      title,
      items: own.map((change) => toItem(change, {...addresses, site})),
    })),
  ];
  const items = sections.flatMap(({title, items: own}) =>
    own.map((item, i) => `${i === 0 ? `\n### ${title} (${own.length})\n\n` : ''}${item}\n`),
  );
  let bytes = 0;
  const kept = items.filter((item) => (bytes += Buffer.byteLength(item)) < MAX_COMMENT_BYTES);
  const cut = items.length - kept.length;
  return `**${countChanges(changes, skipped)}**\n${kept.join('')}${cut > 0 ? `\nAnd ${plural(cut, 'more change')}, which a comment has no room for.\n` : ''}`;
}
