import {plural} from '../model/diagnostics.js';
import {subjectOf, type Change, type ChangeKind, type Detail, type Place} from './diff.js';

/** GitHub takes 65,536 characters in a comment. This leaves room for a workflow's own lines. */
const MAX_COMMENT_BYTES = 60_000;
const MAX_CODE_LENGTH = 300;
const MAX_AFFECTED = 12;

export const KIND_LABELS: Record<ChangeKind, string> = {
  added: 'added',
  removed: 'removed',
  renamed: 'renamed',
  moved: 'moved',
  signature: 'signature',
  launch: 'launch configuration',
  features: 'features',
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

export function countChanges(changes: Change[]): string {
  if (changes.length === 0) return 'No kernel or other documented symbol has changed.';
  const kernels = changes.filter((change) => subjectOf(change).role === 'kernel');
  const parts = Object.entries({
    added: kernels.filter(({before}) => !before),
    removed: kernels.filter(({after}) => !after),
    changed: kernels.filter(({before, after}) => before && after),
  }).flatMap(([verb, {length}]) => (length > 0 ? `${plural(length, 'kernel')} ${verb}` : []));
  const others = changes.length - kernels.length;
  return `${parts.join(', ') || 'No kernel changed'}${others > 0 ? `; ${plural(others, 'other symbol')} changed` : ''}.`;
}

/** All of the project's text goes in code spans, where GitHub reads no markup and no mention. */
function code(text: string): string {
  const flat = text
    .replace(/[\s\p{C}]+/gu, ' ')
    .replaceAll('`', "'")
    .trim();
  return `\`${flat.slice(0, MAX_CODE_LENGTH) || ' '}${flat.length > MAX_CODE_LENGTH ? '…' : ''}\``;
}

function spellDetail({before, after}: Detail): string {
  return !before ? `adds ${code(after)}` : !after ? `drops ${code(before)}` : `${code(before)} → ${code(after)}`;
}

function toItem(change: Change, siteUrl: string | undefined): string {
  const {after, what, details = [], affects = []} = change;
  const link = ({name, url}: Place): string =>
    siteUrl && url && /^\/[\w./#-]*$/.test(url) ? `[${code(name)}](${siteUrl}${url})` : code(name);
  const subject = subjectOf(change);
  const more = affects.length > MAX_AFFECTED ? ` and ${affects.length - MAX_AFFECTED} more` : '';
  return [
    `- ${after ? link(after) : code(subject.name)}, ${labelOfPlace(subject)} in ${code(subject.file)}: ${what.map((kind) => KIND_LABELS[kind]).join(', ')}`,
    ...details.map((detail) => `  - ${KIND_LABELS[detail.what]}: ${spellDetail(detail)}`),
    ...(affects.length > 0 ? [`  - affects ${affects.slice(0, MAX_AFFECTED).map(link).join(', ')}${more}`] : []),
  ].join('\n');
}

/** The changes as a pull request's comment. With the address of a site of the new version, names link into it. */
export function toMarkdown(changes: Change[], siteUrl?: string): string {
  const base = siteUrl
    ?.replace(/\/+$/, '')
    .replace(/[()<>\s]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
  const items = toSections(changes).flatMap((section) =>
    section.changes.map(
      (change, i) =>
        `${i === 0 ? `\n### ${section.title} (${section.changes.length})\n\n` : ''}${toItem(change, base)}\n`,
    ),
  );
  let bytes = 0;
  const kept = items.filter((item) => (bytes += Buffer.byteLength(item)) < MAX_COMMENT_BYTES);
  const cut = items.length - kept.length;
  return `**${countChanges(changes)}**\n${kept.join('')}${cut > 0 ? `\nAnd ${plural(cut, 'more change')}, which a comment has no room for.\n` : ''}`;
}
