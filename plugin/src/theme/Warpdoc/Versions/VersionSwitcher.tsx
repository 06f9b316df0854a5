import {useEffect, useRef, type KeyboardEvent, type MouseEvent, type ReactNode} from 'react';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import findAddress from '@theme/Warpdoc/Versions/findAddress';
import useVersions from '@theme/Warpdoc/Versions/useVersions';

/** A menu of the published versions. It is drawn only where there is another one to go to. */
export default function VersionSwitcher(): ReactNode {
  const {baseUrl} = useDocusaurusContext().siteConfig;
  const versions = useVersions();
  const menu = useRef<HTMLDetailsElement>(null);
  const close = (): void => menu.current?.removeAttribute('open');
  useEffect(() => {
    const closeFromOutside = ({target}: Event): void => {
      if (!menu.current?.contains(target as Node)) close();
    };
    const control = new AbortController();
    for (const event of ['pointerdown', 'focusin']) addEventListener(event, closeFromOutside, {signal: control.signal});
    return () => control.abort();
  }, []);
  if (versions.every(({root}) => root === baseUrl)) return null;

  const current = versions.find(({root}) => root === baseUrl);
  const onKeyDown = ({key}: KeyboardEvent): void => {
    if (key !== 'Escape') return;
    close();
    menu.current?.querySelector('summary')?.focus();
  };
  const go = async (event: MouseEvent, root: string): Promise<void> => {
    // A click that opens a new tab follows the link itself, to the version's front page.
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (root !== baseUrl) window.location.assign(await findAddress(baseUrl, root));
    close();
  };
  return (
    <details ref={menu} className="wd-versions" onKeyDown={onKeyDown}>
      <summary aria-label={current ? `Version: ${current.name}` : undefined} title={current?.name}>
        <span>{current?.name ?? 'Versions'}</span>
      </summary>
      <ul>
        {versions.map(({name, root}) => (
          <li key={root}>
            <a href={root} aria-current={root === baseUrl || undefined} onClick={(event) => void go(event, root)}>
              {name}
            </a>
          </li>
        ))}
      </ul>
    </details>
  );
}
