import {readFileSync} from 'node:fs';
import path from 'node:path';
import type {AllContent} from '@docusaurus/types';
import {append, groupBy, unique} from '../model/collections.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefSymbol} from '../model/reference.js';
import type {LinkTo} from '../pages/props.js';
import {findMentioned} from '../query/find.js';
import {decode} from '../sources/decode.js';

/** A hand-written page of the site. */
export interface Guide {
  title: string;
  permalink: string;
  text: string;
}

interface DocsVersion {
  versionName: string;
  contentPath: string;
  contentPathLocalized?: string;
  docs: {title: string; permalink: string; source: string; unlisted: boolean}[];
}

/** What `docusaurus docs:version` has made. */
export interface FrozenDocs {
  name: string;
  /** Where its pages and their translations lie. */
  folders: string[];
  guides: Guide[];
}

const MENTION = /\](?:\(|:\s*)<?warpdoc:([^)>\s]+)|^ *```warpdoc-(?:source|card)\s+(.+)/gm;

/** The pages of the docs plugin: those that go with today's sources, and those of each frozen version. */
export function loadGuides(allContent: AllContent, siteDir: string): {current: Guide[]; frozen: FrozenDocs[]} {
  const instances = Object.values(allContent['docusaurus-plugin-content-docs'] ?? {}) as {
    loadedVersions: DocsVersion[];
  }[];
  const guidesIn = (versions: DocsVersion[]): Guide[] =>
    versions
      .flatMap(({docs}) => docs.filter(({unlisted}) => !unlisted))
      .map(({title, permalink, source}) => ({
        title,
        permalink,
        text: decode(readFileSync(path.join(siteDir, source.replace('@site/', ''))), 'utf-8'),
      }));
  const byName = groupBy(
    instances.flatMap(({loadedVersions}) => loadedVersions),
    ({versionName}) => versionName,
  );
  const current = guidesIn(byName.get('current') ?? []);
  byName.delete('current');
  const frozen = Array.from(byName, ([name, versions]) => ({
    name,
    folders: versions.flatMap(({contentPath, contentPathLocalized}) => [
      contentPath,
      contentPathLocalized ?? contentPath,
    ]),
    guides: guidesIn(versions),
  }));
  return {current, frozen};
}

export function namesSymbols({text}: Guide): boolean {
  return text.search(MENTION) >= 0;
}

export function guidesBySymbol(guides: Guide[], index: ReferenceIndex): Map<RefSymbol, LinkTo[]> {
  const found = new Map<RefSymbol, LinkTo[]>();
  for (const {title, permalink, text} of guides) {
    // Longer fences hold examples of the syntax itself.
    const symbols = [...text.replace(/^(`{4,})[^]*?^\1/gm, '').matchAll(MENTION)].map(([, link, block]) =>
      findMentioned((link ?? block)!.trim(), index),
    );
    for (const symbol of unique(symbols))
      if (typeof symbol !== 'string') append(found, symbol, {text: title, href: permalink});
  }
  return found;
}
