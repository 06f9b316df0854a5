import {useMemo, type ReactNode} from 'react';
import {normalizeTokens, Prism} from 'prism-react-renderer';
import type {SourceChunk} from 'docusaurus-plugin-warpdoc/client';
import Link from '@theme/Warpdoc/Link';

export interface Props extends Partial<SourceChunk> {
  text: string;
  language?: string;
  /** The number of the text's first line. With none, lines are not numbered. */
  firstLine?: number;
  /** Shows only these lines. */
  lines?: [first: number, last: number];
  /** The source view that line numbers link to. With an empty one, this is the source view, and lines are anchors. */
  viewHref?: string;
  selected?: [first: number, last: number];
  /** A `+` or a `-` for each line that was added or removed, and a space for each other. */
  marks?: string;
}

const GPU_CPP = Prism.languages.extend('cpp', {
  keyword: [
    /\b__(?:global|device|host|shared|constant|managed|restrict|forceinline|launch_bounds|kernel|local)(?:__)?\b/,
    Prism.languages.cpp!['keyword' as never] as RegExp,
  ],
  builtin: /\b(?:threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3)\b/,
});

/** Highlighting a line of minified code or data would freeze the page. */
const MAX_HIGHLIGHTED = 400_000;

/** A chunk of a file has a list of its own, and scrolls with the others. Any other listing scrolls alone, so it takes focus. */
const NO_HREFS: string[] = [];

function tokenize(text: string, language = ''): ReturnType<typeof normalizeTokens> {
  const name = language.toLowerCase();
  const grammar = /^(c|cpp|c\+\+|cu|cuda|hip|cl|metal)$/.test(name)
    ? GPU_CPP
    : /^[a-z]+$/.test(name) && typeof Prism.languages[name] === 'object'
      ? Prism.languages[name]
      : undefined;
  return normalizeTokens(grammar && text.length < MAX_HIGHLIGHTED ? Prism.tokenize(text, grammar) : [text]);
}

/** Highlighted code, with its names linked. */
export default function Listing({
  text,
  links = [],
  hrefs = NO_HREFS,
  language,
  firstLine,
  lines,
  viewHref,
  selected,
  marks,
}: Props): ReactNode {
  const tokens = useMemo(() => tokenize(text, language), [text, language]);
  let [offset, nextLink] = [0, 0];
  /** Must see the tokens in order. `links` has three numbers for each: its offset, its length and its place in `hrefs`. */
  const withLinks = (content: string): ReactNode[] => {
    const [start, end] = [offset, offset + content.length];
    const pieces: ReactNode[] = [];
    for (; nextLink < links.length && links[nextLink]! < end; nextLink += 3) {
      const [at, length, href] = links.slice(nextLink, nextLink + 3) as [number, number, number];
      if (at < offset) continue;
      const to = Math.min(at + length, end);
      pieces.push(
        content.slice(offset - start, at - start),
        <Link key={at} href={hrefs[href]}>
          {content.slice(at - start, to - start)}
        </Link>,
      );
      offset = to;
    }
    pieces.push(content.slice(offset - start));
    offset = end;
    return pieces;
  };
  const rows = tokens.map((line, i) => {
    const number = (firstLine ?? 1) + i;
    const code = line.map(({types, content, empty}, j) => {
      const pieces = empty ? [] : withLinks(content);
      const type = types.findLast((name) =>
        /^(comment|string|char|keyword|number|boolean|function|builtin|directive|decorator|triple-quoted-string)$/.test(
          name,
        ),
      );
      return type ? (
        <span key={j} className={`wd-${type}`}>
          {pieces}
        </span>
      ) : (
        pieces
      );
    });
    offset++;
    if (lines && (number < lines[0] || number > lines[1])) return null;
    return (
      <span
        key={i}
        id={viewHref === '' ? `L${number}` : undefined}
        className={selected && number >= selected[0] && number <= selected[1] ? 'wd-line wd-selected' : 'wd-line'}
        data-mark={marks?.[i]}
      >
        {firstLine !== undefined && (
          <Link className="wd-line-number" href={viewHref === undefined ? undefined : `${viewHref}#L${number}`}>
            {number}
          </Link>
        )}
        {code}
        {'\n'}
      </span>
    );
  });
  return (
    <pre className="wd-listing" tabIndex={hrefs === NO_HREFS ? 0 : undefined}>
      <code>{rows}</code>
    </pre>
  );
}
