import type {MouseEvent, ReactNode} from 'react';
import {useHistory} from '@docusaurus/router';
import useBrokenLinks from '@docusaurus/useBrokenLinks';
import {PROSE_ANCHOR} from 'docusaurus-plugin-warpdoc/client';

export interface Props {
  /** With no address, the children are shown as they are. */
  href?: string;
  className?: string;
  label?: string;
  children: ReactNode;
}

/** A link that is checked and routed like Docusaurus's own. It prefetches nothing, since a page may have thousands. */
export default function Link({href, className, label, children}: Props): ReactNode {
  const history = useHistory();
  const brokenLinks = useBrokenLinks();
  if (!href) return className ? <span className={className}>{children}</span> : children;
  const isRouted = href.startsWith('/');
  // Line anchors exist only once the source is fetched, and an author's dead anchor must not fail the build.
  const checked = href.replace(/\?.*/, '').split(`#${PROSE_ANCHOR}`)[0]!;
  if (/^[/#]/.test(checked)) brokenLinks.collectLink(checked);
  const navigate = (event: MouseEvent): void => {
    if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    history.push(href);
  };
  return (
    <a href={href} className={className} aria-label={label} onClick={isRouted ? navigate : undefined}>
      {children}
    </a>
  );
}
