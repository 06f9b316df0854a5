import {Fragment, type ReactNode} from 'react';
import type {LinkList} from 'docusaurus-plugin-warpdoc/client';
import Link from '@theme/Warpdoc/Link';

export interface Props extends LinkList {
  separator?: string;
}

/** Names in a row. A note that several share, such as their file, follows the last of them. */
export default function Links({links, more, separator = ', '}: Props): ReactNode {
  return (
    <span className="wd-links">
      {links.map(({text, href, note}, i) => (
        <Fragment key={i}>
          {i > 0 && separator}
          <Link href={href}>{text}</Link>
          {note && note !== links[i + 1]?.note && <small>{` ${note}`}</small>}
        </Fragment>
      ))}
      {more && <small>{` and ${more} more`}</small>}
    </span>
  );
}
