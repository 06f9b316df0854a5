import {useEffect, useState} from 'react';
import useDocusaurusContext from '@docusaurus/useDocusaurusContext';

export interface Version {
  name: string;
  /** The path of its site on this host. It ends in a slash. */
  root: string;
}

/** The navbar is drawn anew on some pages. It then starts from this list, and so does not flicker. */
let known: Version[] | undefined;

async function loadVersions(address: string): Promise<Version[]> {
  const list = new URL(address, window.location.href);
  const response = await fetch(list, {cache: 'no-cache'});
  const rows = (await response.json()) as {name: string; path: string}[];
  return rows.flatMap(({name, path}) => {
    const {origin, pathname} = new URL(path || '.', list);
    return origin === list.origin ? {name: String(name), root: pathname.replace(/\/*$/, '/').replace(/^\/+/, '/')} : [];
  });
}

/** The published versions. They are read in the browser, so that a site knows those that came after its build. */
export default function useVersions(): Version[] {
  const address = useDocusaurusContext().siteConfig.customFields?.warpdocVersions;
  const [versions, setVersions] = useState(known ?? []);
  useEffect(() => {
    if (typeof address !== 'string' || known) return;
    // Without a list that can be read, the site works as one that has no other versions.
    loadVersions(address).then(
      (loaded) => setVersions((known = loaded)),
      () => {},
    );
  }, [address]);
  return versions;
}
