import type {ReactNode} from 'react';
import type {Hit} from 'docusaurus-plugin-warpdoc/client';
import Badge from '@theme/Warpdoc/Badge';

export interface Props {
  hit: Hit;
  marks: string[];
}

function highlight(text: string, marks: string[]): ReactNode {
  if (marks.length === 0) return text;
  const pattern = new RegExp(`(${marks.map((mark) => mark.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`, 'i');
  return text.split(pattern).map((part, i) => (i % 2 ? <mark key={i}>{part}</mark> : part));
}

export default function SearchHit({hit: {name, scope, kind, path, line, snippet}, marks}: Props): ReactNode {
  return (
    <>
      <span className="wd-hit-title">
        <span className="wd-name">{highlight(name, marks)}</span> <Badge kind={kind} />{' '}
        <small>{[scope, line ? `${path}:${line}` : path].filter(Boolean).join(' · ')}</small>
      </span>
      {snippet && <span className={line ? 'wd-hit-code' : 'wd-hit-text'}>{highlight(snippet, marks)}</span>}
    </>
  );
}
