import {firstIndex} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import type {RefFile, RefSymbol} from '../model/reference.js';
import {digest} from '../sources/cache.js';
import {encodePath} from '../sources/git.js';
import {linesOf, type Lines} from '../sources/lines.js';
import type {PageContext} from './context.js';
import {LANGUAGES} from './languages.js';
import type {SourceChunk, SourceInfo} from './props.js';

const CHUNK_LINES = 600;

/** The links in a file's text by their offsets, and the spans that cover several lines. */
function findLinks(
  file: RefFile,
  lines: Lines,
  context: PageContext,
): {links: Map<number, [length: number, href: string]>; spans: [from: number, to: number][]} {
  const {text} = file;
  const {index} = context;
  const symbols = index.symbolsAt(file.symbols);
  const links = new Map<number, [number, string]>();
  const spans: [number, number][] = [];
  const add = (at: number, length: number, href: string | undefined): unknown => href && links.set(at, [length, href]);
  const lengthAt = (at: number): number => /^\w*/.exec(text.slice(at, at + 200))![0].length;

  // The innermost symbol wins each line.
  const speakers = new Array<RefSymbol | undefined>(file.lineCount + 2);
  for (const symbol of symbols
    .filter(({meanings}) => meanings)
    .sort((a, b) => b.lines[1] - b.lines[0] - (a.lines[1] - a.lines[0])))
    speakers.fill(symbol, symbol.lines[0], symbol.lines[1] + 1);
  for (const match of text.matchAll(LANGUAGES[index.dialectOf(file).language].pieces)) {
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
  for (const symbol of symbols)
    if (symbol.at !== undefined) add(symbol.at, lengthAt(symbol.at), context.hrefOf(index.definitionOf(symbol)));
  for (const [at, callee] of file.callSites) add(at, lengthAt(at), context.hrefOf(index.symbol(callee)));
  for (const {name, line, file: included} of file.includes) {
    const at = text.indexOf(name, lines.startOf(line));
    if (included !== undefined && lines.lineAt(at) === line)
      add(at, name.length, context.linkToFile(index.fileOf({file: included})).href);
  }
  return {links, spans};
}

/** A file's text with its links, in chunks that the browser fetches and highlights one by one. */
export function toSource(
  file: RefFile,
  context: PageContext,
): {info: SourceInfo; files: [path: string, json: string][]} {
  const lines = linesOf(file);
  const {links, spans} = findLinks(file, lines, context);
  const offsets = [...links.keys()].sort((a, b) => a - b);
  const end = file.lineCount + 1;
  const starts = [1];
  while (starts.at(-1)! < end) {
    let next = starts.at(-1)! + CHUNK_LINES;
    // A chunk does not end inside a comment or a string, since each is highlighted by itself.
    const around = (): [number, number] | undefined => spans[firstIndex(spans, ([, to]) => to > lines.startOf(next))];
    for (let span = around(); span && span[0] < lines.startOf(next); span = around()) next = lines.lineAt(span[1]) + 1;
    starts.push(Math.min(next, end));
  }
  const folder = `source${file.url!.slice(context.base.length)}`;
  const files = starts.slice(1).map((next, i): [string, string] => {
    const [from, to] = [lines.startOf(starts[i]!), lines.startOf(next)];
    const chunk: SourceChunk = {text: file.text.slice(from, to).replace(/\n$/, ''), links: [], hrefs: []};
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
  const version = digest(...files.map(([, json]) => json)).slice(0, 7);
  return {
    info: {
      chunks: context.dataHref(folder),
      version,
      starts,
      language: context.index.dialectOf(file).language,
      repository: sourceUrl && sourceUrl + encodePath(file.path),
    },
    files,
  };
}
