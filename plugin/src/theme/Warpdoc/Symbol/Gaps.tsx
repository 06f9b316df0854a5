import type {ReactNode} from 'react';
import type {GapLine} from 'docusaurus-plugin-warpdoc/client';
import Link from '@theme/Warpdoc/Link';

export interface Props {
  gaps: GapLine[];
}

/** What an entry may lack, and why. */
export default function Gaps({gaps}: Props): ReactNode {
  return (
    <>
      <dt>Not followed</dt>
      <dd>
        <ul className="wd-plain wd-gaps">
          {gaps.map(({lacks, reason, at}) => (
            <li key={lacks}>
              {`${lacks}: `}
              {reason.map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}
              {' ('}
              <Link href={at.href}>{at.text}</Link>
              {').'}
            </li>
          ))}
        </ul>
      </dd>
    </>
  );
}
