import type {Unit} from '../link/program.js';
import {firstIndex} from '../model/collections.js';
import {fingerprint, shortNameOf} from '../model/ids.js';
import {encodePath} from '../sources/git.js';
import {Lines} from '../sources/lines.js';
import type {PageContext} from './context.js';
import type {SourceChunk, SourceInfo} from './props.js';

const CHUNK_LINES = 600;

/** Comments and strings, which hold no names and must not be cut, and then names. */
const PIECES = {
  cpp: /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[^])*"|(?<![\w.]|->|::)([A-Za-z_]\w*(?:::\w+)*)/g,
  python: /#.*|("""|''')[^]*?(?:\1|$)|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'|(?<![\w.])([A-Za-z_]\w*(?:\.\w+)*)/g,
};

/** The links in a file's text by their offsets, and the spans that cover several lines. */
function findLinks(
  unit: Unit,
  lines: Lines,
  context: PageContext,
): {links: Map<number, [length: number, href: string]>; spans: [from: number, to: number][]} {
  const {text} = unit;
  const links = new Map<number, [number, string]>();
  const spans: [number, number][] = [];
  const add = (at: number, length: number, href: string | undefined): unknown => href && links.set(at, [length, href]);
  const lengthAt = (at: number): number => /^\w*/.exec(text.slice(at, at + 200))![0].length;

  // The innermost entity wins each line.
  const speakers = new Array<Unit['entities'][number] | undefined>(unit.facts.lineCount + 2);
  for (const entity of unit.entities
    .filter(({mentions}) => mentions)
    .sort((a, b) => b.lines[1] - b.lines[0] - (a.lines[1] - a.lines[0])))
    speakers.fill(entity, entity.lines[0], entity.lines[1] + 1);
  for (const match of text.matchAll(PIECES[unit.dialect.language])) {
    const name = match.at(-1);
    if (!name) {
      if (match[0].includes('\n')) spans.push([match.index, match.index + match[0].length]);
      continue;
    }
    const speaker = speakers[lines.lineAt(match.index)];
    const meaning = speaker && context.meanings(speaker).get(name);
    const {length} = shortNameOf(name);
    if (meaning) add(match.index + name.length - length, length, context.hrefOf(meaning));
  }
  for (const entity of unit.entities) {
    if (entity.at !== undefined) add(entity.at, lengthAt(entity.at), context.hrefOf(entity.definitions?.[0] ?? entity));
    entity.body?.calls.forEach(({at, isImplicit}, i) => {
      const {callees} = entity.targets![i]!;
      if (at !== undefined && !isImplicit && callees.length === 1) add(at, lengthAt(at), context.hrefOf(callees[0]!));
    });
  }
  for (const {name, line, unit: included} of unit.includes) {
    const at = text.indexOf(name, lines.startOf(line));
    if (included && lines.lineAt(at) === line) add(at, name.length, context.linkToFile(included).href);
  }
  return {links, spans};
}

/** A file's text with its links, in chunks that the browser fetches and highlights one by one. */
export function toSource(unit: Unit, context: PageContext): {info: SourceInfo; files: [path: string, json: string][]} {
  const lines = new Lines(unit.text);
  const {links, spans} = findLinks(unit, lines, context);
  const offsets = [...links.keys()].sort((a, b) => a - b);
  const end = unit.facts.lineCount + 1;
  const starts = [1];
  while (starts.at(-1)! < end) {
    let next = starts.at(-1)! + CHUNK_LINES;
    const around = (): [number, number] | undefined => spans[firstIndex(spans, ([, to]) => to > lines.startOf(next))];
    for (let span = around(); span && span[0] < lines.startOf(next); span = around()) next = lines.lineAt(span[1]) + 1;
    starts.push(Math.min(next, end));
  }
  const folder = `source/${context.content.pagePaths.get(unit.path)}`;
  const files = starts.slice(1).map((next, i): [string, string] => {
    const [from, to] = [lines.startOf(starts[i]!), lines.startOf(next)];
    const chunk: SourceChunk = {text: unit.text.slice(from, to).replace(/\n$/, ''), links: [], hrefs: []};
    for (const at of offsets.slice(
      firstIndex(offsets, (offset) => offset >= from),
      firstIndex(offsets, (offset) => offset >= to),
    )) {
      const [length, href] = links.get(at)!;
      chunk.links.push(
        at - from,
        length,
        chunk.hrefs.includes(href) ? chunk.hrefs.indexOf(href) : chunk.hrefs.push(href) - 1,
      );
    }
    return [`${folder}/${i}.json`, JSON.stringify(chunk)];
  });
  const {sourceUrl} = context.host;
  const version = fingerprint(files.map(([, json]) => fingerprint(json)).join()).toString(36);
  return {
    info: {
      chunks: context.dataHref(folder),
      version,
      starts,
      language: unit.dialect.language,
      repository: sourceUrl && sourceUrl + encodePath(unit.path),
    },
    files,
  };
}
