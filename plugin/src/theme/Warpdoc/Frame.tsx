import {useMemo, type ReactNode} from 'react';
import Head from '@docusaurus/Head';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import type {Frame as FrameData} from 'docusaurus-plugin-warpdoc/client';
import TOC from '@theme/TOC';
import TOCCollapsible from '@theme/TOCCollapsible';
import Link from '@theme/Warpdoc/Link';

export interface Props extends FrameData {
  children: ReactNode;
}

/** What every page has: its title, breadcrumbs and table of contents. */
export default function Frame({title, description, crumbs, toc, children}: Props): ReactNode {
  const site = useDocusaurusContext().siteConfig;
  // Docusaurus takes a heading's text as HTML.
  const headings = useMemo(
    () =>
      toc?.map(({id, text, level}) => ({id, level, value: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')})) ??
      [],
    [toc],
  );
  return (
    <div className="wd-frame">
      <Head>
        <title>{title === site.title ? title : `${title} ${site.titleDelimiter} ${site.title}`}</title>
        <meta name="description" content={description} />
      </Head>
      <article className="wd">
        {crumbs.length > 0 && (
          <nav aria-label="Breadcrumbs">
            <ul className="breadcrumbs">
              {crumbs.map(({text, href}, i) => (
                <li key={i} className="breadcrumbs__item">
                  <Link className="breadcrumbs__link" href={href}>
                    {text}
                  </Link>
                </li>
              ))}
              <li className="breadcrumbs__item breadcrumbs__item--active">
                <span className="breadcrumbs__link">{title}</span>
              </li>
            </ul>
          </nav>
        )}
        {headings.length > 0 && <TOCCollapsible toc={headings} maxHeadingLevel={4} className="wd-toc-mobile" />}
        <h1>{title}</h1>
        {children}
      </article>
      {headings.length > 0 && (
        <div className="wd-toc">
          <TOC toc={headings} maxHeadingLevel={4} />
        </div>
      )}
    </div>
  );
}
