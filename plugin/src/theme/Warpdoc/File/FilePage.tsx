import {useMemo, type ReactNode} from 'react';
import {useLocation} from '@docusaurus/router';
import useIsBrowser from '@docusaurus/useIsBrowser';
import type {FilePage as Page} from 'docusaurus-plugin-warpdoc/client';
import Admonition from '@theme/Admonition';
import Badge from '@theme/Warpdoc/Badge';
import CopyMarkdown from '@theme/Warpdoc/File/CopyMarkdown';
import outlineOf from '@theme/Warpdoc/File/outline';
import FileReference from '@theme/Warpdoc/FileReference';
import Frame from '@theme/Warpdoc/Frame';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';
import Source from '@theme/Warpdoc/File/Source';

export interface Props {
  page: Page;
}

/** `#L20` or `#L20-L30` */
function linesIn(hash: string): [first: number, last: number] | undefined {
  const [, from, to = from] = /^#L(\d+)(?:-L?(\d+))?$/.exec(hash) ?? [];
  return from ? [Math.min(Number(from), Number(to)), Math.max(Number(from), Number(to))] : undefined;
}

export default function FilePage({page}: Props): ReactNode {
  const {search, hash} = useLocation();
  const showsSource = useIsBrowser() && new URLSearchParams(search).get('view') === 'source';
  const viewHref = `${page.href}?view=source`;
  const selected = useMemo(() => (showsSource ? linesIn(hash) : undefined), [showsSource, hash]);
  const toc = useMemo(() => outlineOf(page, showsSource), [page, showsSource]);
  const {repository} = page.source;
  return (
    <Frame {...page} toc={toc}>
      <p className="wd-path">
        <Badge kind="dialect">{page.dialect}</Badge>{' '}
        <code>
          <Name>{page.path}</Name>
        </code>
      </p>
      <nav className="wd-tabs" aria-label="Views of this file">
        <Link href={page.href} className={showsSource ? undefined : 'wd-active'}>
          Reference
        </Link>
        <Link href={viewHref} className={showsSource ? 'wd-active' : undefined}>
          Source
        </Link>
        {repository && <Link href={selected ? repository + hash : repository}>Repository ↗</Link>}
        {page.markdown && <CopyMarkdown href={page.markdown} />}
      </nav>
      {page.diagnostics.length > 0 && (
        <Admonition type="warning" title="This page may be incomplete">
          {page.diagnostics.map(({line, message}, i) => (
            <p key={i}>
              {line > 0 && (
                <>
                  <Link href={`${viewHref}#L${line}`}>{`Line ${line}`}</Link>
                  {': '}
                </>
              )}
              {message.split(/`([^`]+)`/).map((part, j) => (j % 2 ? <code key={j}>{part}</code> : part))}
            </p>
          ))}
        </Admonition>
      )}
      {showsSource ? (
        <Source source={page.source} viewHref="" selected={selected} />
      ) : (
        <FileReference page={page} viewHref={viewHref} />
      )}
    </Frame>
  );
}
