import type {ReactNode} from 'react';
import useBrokenLinks from '@docusaurus/useBrokenLinks';

export interface Props {
  level: number;
  id: string;
  children: ReactNode;
}

export default function Heading({level, id, children}: Props): ReactNode {
  const Tag = `h${Math.min(level, 6)}` as 'h2';
  useBrokenLinks().collectAnchor(id);
  return (
    <Tag id={id} className="anchor">
      {children}
      <a href={`#${id}`} className="hash-link" aria-label="Link to this heading" />
    </Tag>
  );
}
