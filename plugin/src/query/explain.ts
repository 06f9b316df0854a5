/** An entry as Markdown, for a terminal, an agent and `llms.txt`. */
import {inlineCode, text} from '../comments/markdown.js';
import {mapProse, type Prose} from '../model/doc.js';
import {skippedFilesOf, type RefSymbol} from '../model/reference.js';
import {describeFacts} from './explain-facts.js';
import {heading, list, paragraph, type Item} from './markdown.js';
import {byCondition} from './need-groups.js';
import type {Need} from './needs.js';
import type {Outline, RunLine} from './outline.js';
import {codes, place, spellParam, when} from './phrases.js';
import type {Questions} from './questions.js';

/** A callee that runs the same as before is not spelt out again. */
function toItems(lines: RunLine[], seen: Set<string>, depth: number): Item[] {
  return lines.map((line): Item => {
    const {kind, text: name, code, through = [], note, variants = [], leaves = [], lines: inner} = line;
    if (kind === 'case' || kind === 'loop' || kind === 'note')
      return {
        words: [text(name && code ? `${name} ` : name), ...(code ? [inlineCode(code)] : []), ...place(line.at?.text)],
        items: toItems(inner ?? [], seen, depth),
      };
    const isRepeat = !!inner && seen.size === seen.add(JSON.stringify([name, inner])).size;
    const isFolded = kind === 'call' && !isRepeat && (!inner || depth <= 0);
    return {
      words: [
        ...(line.isBackward ? [text('backward: ')] : []),
        ...(through.length > 0 ? [inlineCode(through[0]!.text), text(' → ')] : []),
        inlineCode(name + (line.arguments ?? '')),
        ...(note ? [text(` (${note})`)] : []),
        ...(line.seen ? [text(`, seen with ${line.seen.share} of GPU time in ${line.seen.profile},`)] : []),
        ...when(line.when),
        ...place(line.at?.text),
        ...(isRepeat ? [text(', as above')] : isFolded ? [text(', which may run '), ...codes(leaves)] : []),
      ],
      items: [
        ...variants.map(([param, choices]) => ({words: [inlineCode(spellParam(param, choices))]})),
        ...(inner && !isRepeat && !isFolded ? toItems(inner, seen, depth - 1) : []),
      ],
    };
  });
}

function toNeedItem({test, when: condition, isPartial, message, isCertain, isBackward, at}: Need): Item {
  const said = message ? [text(`${test ? ': ' : ''}"${message}"`)] : test ? [] : [text('a check')];
  return {
    words: [
      ...(isBackward ? [text('backward: ')] : []),
      ...(isCertain ? [text('Refused: ')] : []),
      ...(test ? [inlineCode(test)] : []),
      ...said,
      ...when(condition),
      ...(isPartial ? [text(' in some cases')] : []),
      ...place(at.text),
    ],
  };
}

/** How much to say. `depth` is how many calls deep the tree goes. */
export interface Brevity {
  depth: number;
  needs: number;
  /** Only the description's first paragraph is given. */
  isSummary?: boolean;
}

export function explain(
  questions: Questions,
  symbol: RefSymbol,
  outline: Outline | undefined,
  brevity: Brevity,
  hasValues?: boolean,
): Prose {
  const {index} = questions;
  const {lines = [], needs = [], terms = []} = outline ?? {};
  const section = (title: string, items: Item[]): Prose =>
    items.length > 0 ? [heading(4, title), ...list(items)] : [];
  const body = mapProse(symbol.doc?.body ?? [], (node) => (node.type === 'heading' ? {...node, depth: 4} : node));
  const hidden = needs.length - brevity.needs;
  const skipped = skippedFilesOf(index.reference);
  const isHost = symbol.role === 'host' && symbol.hasBody;
  return [
    heading(3, symbol.title),
    paragraph(text(`${symbol.role ?? symbol.kind}`), ...place(`${index.fileOf(symbol).path}:${symbol.line}`)),
    {type: 'code', lang: index.dialectOf(symbol).language, value: symbol.signature ?? symbol.name},
    ...(brevity.isSummary ? body.slice(0, 1) : body),
    ...list(describeFacts(symbol, questions, brevity.isSummary)),
    ...section('Runs', toItems(lines, new Set(), brevity.depth)),
    ...(isHost && lines.length === 0 && !needs[0]?.isCertain
      ? [
          paragraph(
            text(
              hasValues && symbol.plan !== undefined
                ? 'With these values, nothing runs.'
                : 'It was not seen to run anything on the GPU.',
            ),
            ...(skipped.length > 0 ? [text(' What was skipped may hold more: '), ...codes(skipped), text('.')] : []),
          ),
        ]
      : []),
    ...section('Needs', [
      ...byCondition(needs.slice(0, brevity.needs)).flatMap(({when: condition, needs: own}): Item | Item[] =>
        condition ? {words: [text('when '), inlineCode(condition)], items: own.map(toNeedItem)} : own.map(toNeedItem),
      ),
      ...(hidden > 0 ? [{words: [text(`${hidden} more, deeper in its callees`)]}] : []),
    ]),
    ...(lines.length > 0 && terms.length > 0
      ? [paragraph(text('Its conditions test '), ...codes(terms.map(({name}) => name)), text('.'))]
      : []),
  ];
}
