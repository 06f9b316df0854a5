import type {ReactNode} from 'react';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import type {FrontPage, SidebarItem} from 'docusaurus-plugin-warpdoc/client';
import Figures from '@theme/Warpdoc/Overview/Figures';
import Frame from '@theme/Warpdoc/Frame';
import Link from '@theme/Warpdoc/Link';
import Prose from '@theme/Warpdoc/Text/Prose';
import Root from '@theme/Warpdoc/Site/Root';
import ProjectMap from '@theme/Warpdoc/Overview/ProjectMap';
import Ways from '@theme/Warpdoc/Overview/Ways';

export interface Props {
  page: FrontPage;
  sidebar: SidebarItem[];
}

/** The front page of a site that is just a reference. */
export default function Home({page, sidebar}: Props): ReactNode {
  const {title} = useDocusaurusContext().siteConfig;
  return (
    <Root sidebar={sidebar}>
      <Frame {...page} title={title}>
        {page.intro && <p className="wd-lead">{page.description.replace(`${title}: `, '')}</p>}
        <Figures figures={page.figures} />
        {page.changesHref && (
          <Ways
            ways={[
              {
                text: 'What changed',
                href: page.changesHref,
                summary: 'The kernels that have changed, or that a change affects.',
              },
            ]}
          />
        )}
        {page.backEnds.length > 1 && (
          <p className="wd-back-ends">
            {page.backEnds.map(({text, href, count}) => (
              <Link key={text} href={href}>{`${text} (${count})`}</Link>
            ))}
          </p>
        )}
        <ProjectMap {...page} />
        <div className="wd-article wd-readme">
          {page.introTitle && <h2>{page.introTitle}</h2>}
          <Prose nodes={page.intro} />
        </div>
      </Frame>
    </Root>
  );
}
