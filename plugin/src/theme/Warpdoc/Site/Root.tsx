import type {ReactNode} from 'react';
import {useLocation} from '@docusaurus/router';
import type {SidebarItem} from 'docusaurus-plugin-warpdoc/client';
import Admonition from '@theme/Admonition';
import DocSidebar from '@theme/DocSidebar';
import Layout from '@theme/Layout';
import Outlet, {type Props as OutletProps} from '@theme/Warpdoc/Site/Outlet';
import useReference from '@theme/Warpdoc/Site/useReference';

export interface Props extends OutletProps {
  sidebar: SidebarItem[];
}

/** The parent of all of a reference's pages. It holds the sidebar, so that no page has a copy of its own. */
export default function Root({route, sidebar}: Props): ReactNode {
  const {pathname} = useLocation();
  const {problem} = useReference();
  return (
    <Layout>
      <div className="wd-root">
        <aside className="wd-sidebar" aria-label="Reference">
          <div>
            <DocSidebar sidebar={sidebar} path={pathname} onCollapse={() => {}} isHidden={false} />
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
          <Outlet route={route} />
        </main>
      </div>
    </Layout>
  );
}
