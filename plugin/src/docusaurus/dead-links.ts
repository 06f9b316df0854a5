import {readFileSync} from 'node:fs';
import path from 'node:path';
import {globbySync} from 'globby';
import {UsageError} from '../model/diagnostics.js';

const MAX_SHOWN = 10;
/** What is left of a `warpdoc:` link, or of a `warpdoc-source` or `warpdoc-card` block, that nothing replaced. */
const LEFT_OVER = /<a\s[^>]*?\bhref=["']?(warpdoc:[^"'\s>]*)|<pre\s[^>]*?\blanguage-(warpdoc-(?:source|card))\b/g;

/** Fails a built site in which a page names a symbol that the remark plugin never saw. Docusaurus takes `warpdoc:` for an outside link. */
export function requireNoDeadLinks(outDir: string): void {
  const dead = globbySync('**/*.html', {cwd: outDir})
    .sort()
    .flatMap((page) => {
      const html = readFileSync(path.join(outDir, page));
      if (!html.includes('warpdoc:') && !html.includes('language-warpdoc-')) return [];
      return [...html.toString().matchAll(LEFT_OVER)].map(([, link, block]) => `${link ?? block} in ${page}`);
    });
  if (dead.length === 0) return;
  const more = dead.length > MAX_SHOWN ? ` and ${dead.length - MAX_SHOWN} more` : '';
  throw new UsageError(
    `These lead nowhere: ${dead.slice(0, MAX_SHOWN).join(', ')}${more}. Write them in Markdown, and add docusaurus-plugin-warpdoc/remark to the "beforeDefaultRemarkPlugins" of the plugin that builds each page.`,
  );
}
