import path from 'node:path';

const WRAPPED = 'Navbar/Search';

/**
 * The aliases that keep this plugin's search button in the navbar. Docusaurus lets the later of two themes win, and a
 * classic theme that is listed under `themes` comes after all plugins. The two then change places.
 */
export function keepSearchButton(aliases: Record<string, unknown>, themePath: string): Record<string, string> {
  const [shown, latest, earliest] = ['@theme', '@theme-original', '@theme-init'].map(
    (prefix) => `${prefix}/${WRAPPED}`,
  ) as [string, string, string];
  const isOurs = (alias: string): boolean => String(aliases[alias]).startsWith(path.join(themePath, path.sep));
  if (!isOurs(earliest) || isOurs(latest)) return {};
  const [ours, theirs] = [String(aliases[earliest]), String(aliases[latest])];
  // A component that the site has swizzled stays on top.
  return {[earliest]: theirs, [latest]: ours, ...(aliases[shown] === theirs && {[shown]: ours})};
}
