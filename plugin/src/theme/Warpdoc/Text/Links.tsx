import {Fragment, useState, type ReactNode} from 'react';
import type {LinkList, LinkTo, ListEnds} from 'docusaurus-plugin-warpdoc/client';
import Failure from '@theme/Warpdoc/Site/Failure';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';
import useData from '@theme/Warpdoc/Site/useData';
import useReference from '@theme/Warpdoc/Site/useReference';

export interface Props extends LinkList {
  separator?: string;
}

/** A note that several share, such as their file, follows the last of them. */
function toRow(links: LinkTo[], separator: string): ReactNode {
  return links.map(({text, href, note}, i) => (
    <Fragment key={i}>
      {i > 0 && separator}
      <Link href={href}>
        <Name>{text}</Name>
      </Link>
      {note && note !== links[i + 1]?.note && <small>{` ${note}`}</small>}
    </Fragment>
  ));
}

function Rest({rest, restAt, separator}: Omit<Props, 'links'> & {separator: string}): ReactNode {
  const {data, retry} = useData<ListEnds>(restAt?.[0], useReference().version);
  const links = rest ?? data?.lists[restAt![1]]?.map((i) => data.links[i]!);
  if (links) return [separator, toRow(links, separator)];
  return retry ? <Failure what="The rest" retry={retry} /> : <small role="status"> …</small>;
}

/** Names in a row. */
export default function Links({links, more, rest, restAt, separator = ', '}: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <span className="wd-links" data-wd-open={more ? isOpen : undefined}>
      {toRow(links, separator)}
      {more && !isOpen && (
        <>
          <small> </small>
          <button type="button" className="wd-more" onClick={() => setOpen(true)}>{`and ${more} more`}</button>
        </>
      )}
      {isOpen && <Rest rest={rest} restAt={restAt} separator={separator} />}
    </span>
  );
}
