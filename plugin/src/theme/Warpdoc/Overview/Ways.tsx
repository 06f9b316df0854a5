import type {ReactNode} from 'react';
import type {FrontPage} from 'docusaurus-plugin-warpdoc/client';
import Link from '@theme/Warpdoc/Link';

export type Props = Pick<FrontPage, 'ways'>;

/** Pages to go on to, as cards. */
export default function Ways({ways}: Props): ReactNode {
  return (
    <div className="wd-ways">
      {ways.map(({text, href, summary}) => (
        <Link key={href} href={href}>
          <b>{text}</b>
          <small>{summary}</small>
        </Link>
      ))}
    </div>
  );
}
