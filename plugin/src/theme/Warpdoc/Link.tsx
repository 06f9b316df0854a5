import type {MouseEvent, ReactNode} from 'react';
import {useHistory} from '@docusaurus/router';
import useBrokenLinks from '@docusaurus/useBrokenLinks';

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
  // Line anchors exist only once the source is fetched.
  if (isRouted || href.startsWith('#')) brokenLinks.collectLink(href.replace(/\?.*/, ''));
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
