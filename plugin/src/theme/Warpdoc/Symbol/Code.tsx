import type {ReactNode} from 'react';
import type {LinkedCode} from 'docusaurus-plugin-warpdoc/client';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props {
  code: LinkedCode;
  /** The name that is being declared, which is shown in bold. */
  name?: string;
}

const QUALIFIERS =
  /(\b__(?:global|device|host|kernel|launch_bounds)(?:__)?\b|^@[\w.]+|^(?:template|def|class|struct|union|enum|kernel)\b)/m;

/** A type that no line of a phone holds. */
const TOO_WIDE = /\S{36}/;

/** The breaks within a list of parameters, which a phone makes elsewhere. */
function withSoftBreaks(text: string): ReactNode[] {
  return text.split(/(\n {4})/).map((part, i) =>
    i % 2 ? (
      <span key={i} className="wd-soft-break">
        {part}
      </span>
    ) : TOO_WIDE.test(part) ? (
      <Name key={i}>{part}</Name>
    ) : (
      part
    ),
  );
}

/** On a phone, the first parameter may go to the next line, and is then not cut within a word. */
const withBreak = (rest: string): ReactNode[] => [rest.slice(0, 1), <wbr key="break" />, withSoftBreaks(rest.slice(1))];

/** A signature or a type. Only what a reader looks for stands out: the name, the GPU qualifiers and the links. */
export default function Code({code, name}: Props): ReactNode {
  // The name where it is declared: `scale(`, `Tile<`, `Derived :`, or at the end.
  const declared = name && new RegExp(`(?<![\\w.])${name.replace(/\W/g, '\\$&')}(?=[(<]|$| :)`);
  const home = declared ? code.findIndex((piece) => typeof piece === 'string' && declared.test(piece)) : -1;
  const highlight = (text: string): ReactNode =>
    text.split(QUALIFIERS).map((part, i) => (i % 2 ? <i key={i}>{part}</i> : withSoftBreaks(part)));
  return code.map((piece, i) => {
    if (typeof piece !== 'string')
      return (
        <Link key={i} href={piece[1]}>
          {piece[0]}
        </Link>
      );
    const at = i === home ? piece.search(declared as RegExp) : -1;
    return at < 0
      ? highlight(piece)
      : [highlight(piece.slice(0, at)), <b key="name">{name}</b>, ...withBreak(piece.slice(at + name!.length))];
  });
}
