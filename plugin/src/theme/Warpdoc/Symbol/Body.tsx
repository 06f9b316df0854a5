import {useState, type ReactNode} from 'react';
import type {SourceInfo} from 'docusaurus-plugin-warpdoc/client';
import Source from '@theme/Warpdoc/File/Source';

export interface Props {
  source: SourceInfo;
  lines: [first: number, last: number];
  viewHref: string;
}

/** A function's source, folded. It is fetched when the fold is opened. */
export default function Body({source, lines, viewHref}: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const count = lines[1] - lines[0] + 1;
  return (
    <details className="wd-fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{`Body, ${count} line${count === 1 ? '' : 's'}`}</summary>
      {isOpen && <Source source={source} lines={lines} viewHref={viewHref} />}
    </details>
  );
}
