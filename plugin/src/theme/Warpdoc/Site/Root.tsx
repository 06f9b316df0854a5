import {useEffect, type ReactNode} from 'react';
import {Redirect, useLocation} from '@docusaurus/router';
import useIsBrowser from '@docusaurus/useIsBrowser';
import type {SidebarItem} from 'docusaurus-plugin-warpdoc/client';
import Admonition from '@theme/Admonition';
import DocSidebar from '@theme/DocSidebar';
import Layout from '@theme/Layout';
import firstScreenOf from '@theme/Warpdoc/Site/firstScreenOf';
import Outlet, {type Props as OutletProps} from '@theme/Warpdoc/Site/Outlet';
import usePlace from '@theme/Warpdoc/Site/usePlace';
import useReference from '@theme/Warpdoc/Site/useReference';

/** A folder of the sidebar takes this long to open. */
const OPENING_MS = 400;

function revealCurrentPage(): void {
  const link = document.querySelector('.wd-sidebar [aria-current=page]');
  const {top = 0, bottom = 0} = link?.getBoundingClientRect() ?? {};
  if (top < 60 || bottom > innerHeight) link?.closest('nav')?.scrollBy({top: top - innerHeight / 2});
}

export interface Props extends Partial<OutletProps> {
  children?: ReactNode;
  sidebar: SidebarItem[];
}

/** The parent of all of a reference's pages. It holds the sidebar, so that no page has a copy of its own. */
export default function Root({route, sidebar, children}: Props): ReactNode {
  const {pathname, search, hash} = useLocation();
  const {problem, moves} = useReference();
  const moved = moves?.[pathname] ?? moves?.[`${pathname}/`];
  // In the HTML, a folder of 200 files would be a third of each of their pages.
  const isWhole = useIsBrowser();
  const items = isWhole ? sidebar : firstScreenOf(sidebar, pathname);
  usePlace();
  useEffect(() => {
    const timer = setTimeout(revealCurrentPage, OPENING_MS);
    return () => clearTimeout(timer);
  }, [pathname]);
  if (moved) return <Redirect to={moved + search + hash} />;
  return (
    <Layout>
      <div className="wd-root">
        <aside className="wd-sidebar" aria-label="Reference">
          <div>
            <DocSidebar key={`${isWhole}`} sidebar={items} path={pathname} onCollapse={() => {}} isHidden={false} />
          </div>
        </aside>
        <main>
          {problem && (
            <div className="wd-problem" role="alert">
              <Admonition type="danger" title="The latest edit is not shown">
                {problem}
              </Admonition>
            </div>
          )}
          {route ? <Outlet route={route} /> : children}
        </main>
      </div>
    </Layout>
  );
}
