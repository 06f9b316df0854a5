import type {ReactNode} from 'react';
import Head from '@docusaurus/Head';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import type {Frame as FrameData} from 'docusaurus-plugin-warpdoc/client';
import Contents from '@theme/Warpdoc/Site/Contents';
import Link from '@theme/Warpdoc/Link';
import Name from '@theme/Warpdoc/Text/Name';

export interface Props extends FrameData {
  children: ReactNode;
}

/** What every page has: its title, breadcrumbs and table of contents. */
export default function Frame({title, description, crumbs, toc = [], children}: Props): ReactNode {
  const site = useDocusaurusContext().siteConfig;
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
        {toc.length > 0 && <Contents toc={toc} isFolded />}
        <h1>
          <Name>{title}</Name>
        </h1>
        {children}
      </article>
      {toc.length > 0 && <Contents toc={toc} />}
    </div>
  );
}
