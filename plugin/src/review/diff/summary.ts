import {groupBy} from '../../model/collections.js';
import {plural} from '../../model/diagnostics.js';
import {byReach, subjectOf, type Affected, type Change, type Detail, type Place} from './change.js';
import {SKIPPED} from './lines.js';
import {countChanges, KIND_LABELS, PARTIAL, runnersOf, toSections, UNTRACED, type Limits} from './sections.js';

/** GitHub takes 65,536 characters in a comment. This leaves room for a workflow's own lines. */
const MAX_COMMENT_BYTES = 60_000;
const MAX_CODE_LENGTH = 300;
const CONTEXT_LENGTH = 30;
/** Past this many, affected kernels are only counted. */
const MAX_NAMED = 12;
const MAX_DETAILS = 6;
const MAX_LINES = 8;

function labelOfPlace({id, role, kind}: Place): string {
  if (id.endsWith('-op')) return 'op';
  return role === 'kernel' ? role : role ? `${role} function` : kind;
}

/** All of the project's text goes in code spans, where GitHub reads no markup and no mention. */
function code(text: string): string {
  const flat = inert(text.replace(/\s+/g, ' ').trim()) || ' ';
  const fence = fenceFor(flat, 1);
  return flat.includes('`') ? `${fence} ${flat} ${fence}` : fence + flat + fence;
}

/** More backticks than the text has in a row, so that nothing in it ends the code. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({length}) => length + 1)));
}

function inert(text: string): string {
  const flat = text.replace(/[\p{C}\p{Z}]/gu, ' ');
  return flat.length > MAX_CODE_LENGTH ? `${flat.slice(0, MAX_CODE_LENGTH)}…` : flat;
}

function shorten(list: string): string {
  const items = list.split('; ');
  return items.length > MAX_DETAILS + 1
    ? `${items.slice(0, MAX_DETAILS).join('; ')} and ${items.length - MAX_DETAILS} more`
    : list;
}

/** Two long texts would both be cut off before they differ. */
function fromFirstDifference(before: string, after: string): string[] {
  const same = before.split('').findIndex((sign, i) => sign !== after[i]);
  const start = before.lastIndexOf(' ', (same < 0 ? before.length : same) - CONTEXT_LENGTH);
  const isLong = Math.max(before.length, after.length) > MAX_CODE_LENGTH && start > 0;
  return [before, after].map((text) => (isLong ? `…${text.slice(start)}` : text));
}

function spellDetail({what, before, after, summary, when}: Detail): string {
  if (summary && (what !== 'instances' || !(before || after))) return summary;
  const [adds, drops] = what === 'checks' ? ['now refuses', 'no longer refuses'] : ['adds', 'drops'];
  const parts = [after && `${adds} ${code(shorten(after))}`, before && `${drops} ${code(shorten(before))}`].filter(
    Boolean,
  );
  const difference =
    before && after && what !== 'checks' && !summary
      ? fromFirstDifference(before, after).map(code).join(' → ')
      : parts.join(', ');
  return `${summary ? `${summary}: ` : ''}${difference}${when ? ` when ${code(when)}` : ''}`;
}

/** Of a long change, the first places are shown, each with the start of both what goes and what comes. */
function excerptOf(lines: string[]): string[] {
  const kept: string[] = [];
  let room = MAX_LINES;
  for (const place of lines.join('\n').split(`\n${SKIPPED}\n`)) {
    const own = place.split('\n');
    const [gone, come] = ['-', '+'].map((sign) => own.filter((line) => line[0] === sign)) as [string[], string[]];
    const goneShown = gone.slice(0, Math.max(Math.floor(room / 2), room - come.length));
    const shown = own.length <= room ? own : [...goneShown, ...come.slice(0, room - goneShown.length)];
    if (own.length > room && room < 2) break;
    kept.push(...(kept.length > 0 ? [SKIPPED] : []), ...shown);
    room -= shown.length;
  }
  return kept;
}

function spellLines(lines: string[]): string[] {
  const countOf = (some: string[]): number => some.filter((line) => line !== SKIPPED).length;
  const kept = excerptOf(lines);
  const hidden = countOf(lines) - countOf(kept);
  const more = hidden > 0 ? [` … and ${plural(hidden, 'more line')}`] : [];
  const shown = kept.map(inert);
  const fence = fenceFor(shown.join('\n'), 3);
  return [`${fence}diff`, ...shown, ...more, fence];
}

export interface Addresses {
  /** A site of the new version, and below it the page of changes. */
  site?: string;
  changes?: string;
}

function link(text: string, url: string | undefined, {site}: Addresses): string {
  return site && url && /^\/[\w./#-]*$/.test(url) ? `[${text}](${site}${url})` : text;
}

/** The first few by name, and the others as a number that leads to the page of changes. */
function listOf(places: (Pick<Place, 'name' | 'url'> & Partial<Place>)[], addresses: Addresses): string {
  const named = places.slice(0, places.length > MAX_NAMED ? MAX_NAMED / 2 : undefined);
  const rest = places.length - named.length;
  const names = named
    .map(({name, url, file, runBy}) => {
      const hasNamesake = file && places.some((other) => other.name === name && other.file !== file);
      return (
        link(code(name), url, addresses) +
        (runBy ? ` (its ${code(runBy)})` : '') +
        (hasNamesake ? ` in ${code(file)}` : '')
      );
    })
    .join(', ');
  return rest > 0 ? `${names} and ${link(`${rest} more`, addresses.changes, addresses)}` : names;
}

function spellReach(verb: string, kernels: Affected[], addresses: Addresses): string[] {
  const ways = groupBy(kernels, ({through = []}) => (kernels.length > MAX_NAMED ? '' : through.join(' → ')));
  return Array.from(
    ways,
    ([through, own]) => `${verb} ${listOf(own, addresses)}${through ? ` through ${code(through)}` : ''}`,
  );
}

/** Overloads and rival `#define`s have one name in one file. */
function lookalikesIn(changes: Change[]): Set<Change> {
  const groups = groupBy(changes, (change) => `${subjectOf(change).name} ${subjectOf(change).file}`);
  return new Set([...groups.values()].filter((same) => same.length > 1).flat());
}

function toItem(change: Change, addresses: Addresses, needsLine: boolean): string {
  const {after, what, details = [], lines, affects = [], runs, libraryCalls, untraced} = change;
  const subject = subjectOf(change);
  const more = details.length - MAX_DETAILS;
  const facts = [
    ...details
      .slice(0, MAX_DETAILS)
      .map(
        (detail) =>
          `${KIND_LABELS[detail.what]}${detail.about ? ` (${code(detail.about)})` : ''}: ${spellDetail(detail)}`,
      ),
    ...(more > 0 ? [`and ${link(plural(more, 'more difference'), addresses.changes, addresses)}`] : []),
    ...(what.includes('body') && !lines && subject.kind !== 'file'
      ? [`its code from line ${subject.line} on differs; a saved model has no text to show`]
      : []),
    ...(lines?.length === 0 ? ['a branch or a loop around it differs'] : []),
    ...byReach(affects).flatMap(([verb, kernels]) => spellReach(verb, kernels, addresses)),
    ...(change.ran
      ? [
          `ran the removed ${listOf(
            change.ran.map((kernel) => ({...kernel, url: undefined})),
            addresses,
          )}`,
        ]
      : []),
    ...(runs ? [`is on the way to ${listOf(runs, addresses)}`] : []),
    ...(libraryCalls
      ? [
          `is on the way to ${listOf(
            libraryCalls.map((name) => ({name, url: undefined})),
            addresses,
          )}`,
        ]
      : []),
    ...(untraced ? [UNTRACED] : []),
  ];
  const name = link(code(subject.name), after?.url, addresses);
  const head =
    subject.kind === 'file'
      ? `- ${name}${lines ? ', outside its declarations' : ''}`
      : `- ${name}, ${labelOfPlace(subject)} in ${code(needsLine ? `${subject.file}:${subject.line}` : subject.file)}: ${what.map((kind) => KIND_LABELS[kind]).join(', ')}`;
  return [
    head,
    ...(lines?.length ? spellLines(lines) : []).map((line) => `  ${line}`),
    ...facts.map((fact) => `  - ${fact}`),
  ].join('\n');
}

/** The changes as a pull request's comment. With the address of a site of the new version, names link into it. */
export function toMarkdown(changes: Change[], given: Addresses = {}, limits: Limits = {}): string {
  const site = given.site
    ?.replace(/\/+$/, '')
    .replace(/[()<>\s]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
  const addresses = {...given, site};
  const count = countChanges(changes, limits);
  const paragraphs = [
    `**${count}**`,
    limits.isPartial && PARTIAL,
    !!limits.doubtful?.length &&
      `These differ from that model, perhaps only because its release read their macros or their syntax otherwise: ${listOf(limits.doubtful, addresses)}.`,
    ...runnersOf(changes).flatMap(({relation, ops, entries}) => [
      entries.length > 0 && `Public functions ${relation}: ${listOf(entries, addresses)}.`,
      ops.length > 0 &&
        `Ops ${relation}: ${listOf(
          ops.map((name) => ({name})),
          addresses,
        )}.`,
    ]),
  ];
  const lookalikes = lookalikesIn(changes);
  const sections = [
    {
      title: 'Skipped, and so not compared',
      items: (limits.skipped ?? []).map(({file, message}) => `- ${code(file)}: ${code(message)}`),
    },
    ...toSections(changes).map(({title, changes: own}) => ({
      title,
      items: own.map((change) => toItem(change, addresses, lookalikes.has(change))),
    })),
  ];
  const items = sections.flatMap(({title, items: own}) =>
    own.map((item, i) => `${i === 0 ? `\n### ${title} (${own.length})\n\n` : ''}${item}\n`),
  );
  const opening = paragraphs.filter(Boolean).join('\n\n');
  let bytes = Buffer.byteLength(opening);
  const kept = items.filter((item) => (bytes += Buffer.byteLength(item)) < MAX_COMMENT_BYTES);
  const cut = items.length - kept.length;
  return `${opening}\n${kept.join('')}${cut > 0 ? `\nAnd ${plural(cut, 'more change')}, which a comment has no room for.\n` : ''}`;
}
