import type {ReactNode} from 'react';
import type {Hit} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props {
  hit: Hit;
  marks: string[];
}

function highlight(text: string, marks: string[], isName?: boolean): ReactNode {
  const plain = (part: string, key?: number): ReactNode => (isName ? <Name key={key}>{part}</Name> : part);
  if (marks.length === 0) return plain(text);
  const pattern = new RegExp(`(${marks.map((mark) => mark.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`, 'i');
  return text.split(pattern).map((part, i) => (i % 2 ? <mark key={i}>{part}</mark> : plain(part, i)));
}

export default function SearchHit({hit: {name, scope, kind, path, line, lines, snippet}, marks}: Props): ReactNode {
  // Overloads differ only in their lines.
  const at = line ?? (kind === 'file' ? undefined : lines?.[0]);
  return (
    <>
      <span className="wd-hit-title">
        <span className="wd-name">{highlight(name, marks, true)}</span> <Badge kind={kind} />{' '}
        <small>
          <Name>{[scope, at ? `${path}:${at}` : path].filter(Boolean).join('\u00a0· ')}</Name>
        </small>
      </span>
      {snippet && <span className={line ? 'wd-hit-code' : 'wd-hit-text'}>{highlight(snippet, marks)}</span>}
    </>
  );
}
