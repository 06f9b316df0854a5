import {diffWords, structuredPatch} from 'diff';
import {partsOfDoc, plainText} from '../model/doc.js';
import type {Reference} from '../model/reference.js';
import {byReach, subjectOf, type Affected, type Change, type Comparison, type Place} from '../review/diff/change.js';
import {countChanges, KIND_LABELS, toSections} from '../review/diff/sections.js';
import type {PageContext} from './context.js';
import {textOfLines} from './examples.js';
import type {ChangeRow, ChangesPage, Language, LinkTo} from './props.js';

/** Two texts that differ in more lines or words than this are not compared. Their links lead to the new one. */
const MAX_EDITS = 1000;

interface Texts {
  code: string;
  doc: string;
  language: Language;
}

function textsIn({symbols, files, dialects}: Reference): (place: Place) => Texts {
  const byId = new Map(symbols.map((symbol) => [symbol.id, symbol]));
  return ({id}) => {
    const {file, lines, doc, dialect} = byId.get(id)!;
    return {
      code: `${textOfLines(files[file]!, ...lines).trimEnd()}\n`,
      doc: doc ? partsOfDoc(doc).map(plainText).filter(Boolean).join('\n') : '',
      language: dialects.find((other) => other.id === dialect)!.language,
    };
  };
}

function compareCode(before: Texts, after: Texts): ChangeRow['code'] {
  const patch = structuredPatch('', '', before.code, after.code, '', '', {
    context: 3,
    ignoreWhitespace: true,
    maxEditLength: MAX_EDITS,
  });
  const lines = patch?.hunks.flatMap((hunk, i) => [...(i > 0 ? [' …'] : []), ...hunk.lines]) ?? [];
  return toListing(lines, after.language);
}

function toListing(lines: string[], language: Language): ChangeRow['code'] {
  const text = lines.map((line) => line.slice(1)).join('\n');
  return text ? {text, marks: lines.map((line) => line[0]).join(''), language} : undefined;
}

function compareDocs(before: Texts, after: Texts): ChangeRow['doc'] {
  const words = diffWords(before.doc, after.doc, {maxEditLength: MAX_EDITS});
  return words?.map(({value, added, removed}) => [value, added ? '+' : removed ? '-' : ' ']);
}

export function toChangesPage({changes, skipped, base}: Comparison, context: PageContext): ChangesPage {
  const linkTo = ({name, url}: Place): LinkTo => ({text: name, href: url && context.href(url)});
  const [oldTexts, newTexts] = [textsIn(base), textsIn(context.index.reference)];
  const withWay = (kernel: Affected): LinkTo => ({
    ...linkTo(kernel),
    note: kernel.through && `through ${kernel.through.join(' → ')}`,
  });
  const {files, dialects} = context.index.reference;
  const languageOf = ({file}: Place): Language => {
    const {dialect} = files.find(({path}) => path === file)!;
    return dialects.find(({id}) => id === dialect)!.language;
  };
  const toRow = (change: Change): ChangeRow => {
    const {before, after, what, lines, affects = [], runs, libraryCalls, untraced, ops, entries} = change;
    const subject = subjectOf(change);
    const texts = before && after && subject.kind !== 'file' && ([oldTexts(before), newTexts(after)] as const);
    return {
      ...(after ? linkTo(subject) : {text: subject.name}),
      note: subject.file,
      label: subject.role ?? subject.kind,
      what: what.map((kind) => KIND_LABELS[kind]),
      details: (change.details ?? []).map((detail) => ({
        ...detail,
        ...(detail.what === 'instances' && {
          before: detail.before.replaceAll('; ', '\n'),
          after: detail.after.replaceAll('; ', '\n'),
        }),
        what: detail.what === 'checks' ? 'refuses' : KIND_LABELS[detail.what],
      })),
      code: texts
        ? what.some((kind) => /^(body|signature|directives)$/.test(kind))
          ? compareCode(...texts)
          : undefined
        : lines && toListing(lines, languageOf(subject)),
      doc: texts && what.includes('docs') ? compareDocs(...texts) : undefined,
      reach: Object.entries({
        ...Object.fromEntries(byReach(affects).map(([verb, kernels]) => [verb, kernels.map(withWay)])),
        'on the way to': runs?.map(linkTo) ?? libraryCalls?.map((text) => ({text})) ?? [],
        'ran the removed': change.ran?.map(({name}) => ({text: name})) ?? [],
        'run by': [...(entries?.map(linkTo) ?? []), ...(ops?.map((text) => ({text})) ?? [])],
      }).filter(([, links]) => links.length > 0),
      isUntraced: untraced,
    };
  };
  const since = context.host.options.since!.replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1');
  return {
    title: 'What changed',
    description: `Since ${since}: ${countChanges(changes, {skipped}).replace(/^N/, 'n')}`,
    crumbs: context.crumbsTo(''),
    skipped: skipped.map(({file, message}) => `${file}: ${message}`),
    sections: toSections(changes).map((section) => ({title: section.title, rows: section.changes.map(toRow)})),
  };
}
