import {readdirSync, realpathSync, statSync, type Dirent} from 'node:fs';
import path from 'node:path';
import {globbyStream, globbySync} from 'globby';
import {compareText, memoize} from '../model/collections.js';
import {warning} from '../model/diagnostics.js';
import {folderOf} from '../model/ids.js';
import type {Options} from '../model/options.js';
import type {Diagnostic} from '../model/types.js';
import type {Gitignore} from './gitignore.js';
import {fromFolder} from './paths.js';
import {whyUnreadable} from './read.js';

export interface Listing {
  files: string[];
  /** What was left out without the user asking for it. */
  diagnostics: Diagnostic[];
}

/** Says which paths git leaves out, and so must not be published. */
export type Ignored = Pick<Gitignore, 'hides' | 'hasGitFailed'>;

type Globs = Pick<Options, 'include' | 'exclude' | 'doxygen'>;

/** Folders that hold other people's code, or a build's. */
export const FOREIGN_FOLDERS = ['node_modules', 'site-packages', 'CMakeFiles'];

const LEADS_TO_PRIVATE =
  'a symbolic link leads to it, and it is hidden, ignored, excluded or outside the documented folder';

/** No glob matches a line break, so while names are matched, a private-use character stands in for each. */
const STAND_INS = 0x100000;
const hideBreaks = (name: string): string =>
  name.replace(/[\n\r\u2028\u2029]/g, (sign) => String.fromCodePoint(STAND_INS + sign.charCodeAt(0)));
const showBreaks = (name: string): string =>
  name.replace(/[\u{10000a}\u{10000d}\u{102028}\u{102029}]/gu, (sign) =>
    String.fromCharCode(sign.codePointAt(0)! - STAND_INS),
  );

function isOutside(file: string): boolean {
  return file.startsWith('../') || path.isAbsolute(file);
}

/** The entries that the globs match, and a diagnostic for each folder that could not be entered. */
function walk(
  folder: string,
  {include, exclude, doxygen}: Globs,
  gitignore: Ignored,
): {entries: {file: string; isLink: boolean}[]; diagnostics: Diagnostic[]} {
  const diagnostics = new Map<string, Diagnostic>();
  const listFolder = (given: string): Dirent[] => {
    const name = fromFolder(folder, showBreaks(given));
    if (name && (isOutside(`${name}/`) || gitignore.hides(`${name}/`))) return [];
    try {
      const entries = readdirSync(showBreaks(given), {withFileTypes: true});
      return entries.map((entry) => Object.assign(entry, {name: hideBreaks(entry.name)}));
    } catch (error) {
      const {code = ''} = error as NodeJS.ErrnoException;
      // A glob may name a folder that is not there.
      const isAbsent = (code === 'ENOENT' && !name.includes('\uFFFD')) || code === 'ENOTDIR';
      const message = `Skipped: this folder ${whyUnreadable(name, code)}.`;
      if (!isAbsent && !/(^|\/)\.[^/]/.test(name))
        diagnostics.set(name, warning('skipped-file', name || '.', 1, message));
      return [];
    }
  };
  const patterns = doxygen?.excludePatterns.map((source) => new RegExp(source)) ?? [];
  const isExcluded = (file: string): boolean => patterns.some((pattern) => pattern.test(`/${file}`));
  const entries = globbySync(include, {
    cwd: folder,
    ignore: [...FOREIGN_FOLDERS.map((name) => `**/${name}/**`), ...exclude, ...(doxygen?.exclude ?? [])],
    followSymbolicLinks: false,
    onlyFiles: false,
    objectMode: true,
    suppressErrors: true,
    fs: {readdirSync: listFolder as unknown as typeof readdirSync},
  })
    .filter(({dirent}) => !dirent.isDirectory())
    .map(({path: file, dirent}) => ({file: path.posix.normalize(showBreaks(file)), isLink: dirent.isSymbolicLink()}))
    .filter(({file}) => !isOutside(file) && !gitignore.hides(file) && !isExcluded(file));
  return {entries, diagnostics: [...diagnostics.values()]};
}

/** Where a link leads, from the folder. Undefined if it leads nowhere. */
function targetOf(folder: string, link: string): {file: string; isFolder: boolean} | undefined {
  try {
    const real = realpathSync.native(path.join(folder, link));
    return {file: fromFolder(realpathSync.native(folder), real), isFolder: statSync(real).isDirectory()};
  } catch {
    return undefined;
  }
}

/** A link to what is read under its own name loses nothing. Any other link is a skipped file. */
function reportLink(link: string, target: ReturnType<typeof targetOf>, sources: string[]): Diagnostic {
  const start = path.posix.join('/', target?.file ?? '', '/');
  const isRead = target && sources.some((file) => `/${file}/`.startsWith(start));
  return isRead && !isOutside(`${target.file || '.'}/`)
    ? warning(
        'symbolic-link',
        link,
        1,
        `This symbolic link is not followed. It leads to ${target.file || '.'}, which is read under that name.`,
      )
    : warning('skipped-file', link, 1, 'Skipped: it is a symbolic link, and those are not followed.');
}

async function matchesAnything(folder: string, glob: string): Promise<boolean> {
  const options = {cwd: folder, dot: true, onlyFiles: false, followSymbolicLinks: false, suppressErrors: true};
  for await (const match of globbyStream(glob.replace(/^!|\/\*\*$/g, '') || '*', options)) return match !== undefined;
  return false;
}

async function findIdleGlobs(folder: string, globs: Globs): Promise<Diagnostic[]> {
  const idle: Diagnostic[] = [];
  for (const option of ['include', 'exclude'] as const) {
    for (const glob of globs[option]) {
      if (glob === '**' || (await matchesAnything(folder, glob))) continue;
      const message = `The "${option}" glob "${glob}" matches nothing. Globs start at the documented folder, and only **/ goes below it.`;
      idle.push(warning('unmatched-glob', '', 1, message));
    }
  }
  return idle;
}

/** Tells whether a file's content may be shown: whether it would be listed under its own name, but for `include`. */
function publicIn(folder: string, globs: Globs, gitignore: Ignored): (file: string) => boolean {
  let all: Set<string> | undefined;
  return (file) =>
    (all ??= new Set(walk(folder, {...globs, include: ['**']}, gitignore).entries.map((entry) => entry.file))).has(
      file,
    );
}

/** The folder's files, without hidden, ignored and excluded ones. A symbolic link to a source or a folder is only reported. */
export async function listFiles(
  folder: string,
  globs: Globs,
  gitignore: Ignored,
  isSource: (file: string) => boolean,
): Promise<Listing> {
  const {entries, diagnostics} = walk(folder, globs, gitignore);
  const isPublic = publicIn(folder, globs, gitignore);
  // A glob may start inside a linked folder: `include: ["vendor/*.cu"]`.
  const isBehindLink = memoize((place: string) => place !== '' && targetOf(folder, place)?.file !== place);
  const isDirect = ({file, isLink}: (typeof entries)[number]): boolean => !isLink && !isBehindLink(folderOf(file));
  const files = entries.filter(isDirect).map(({file}) => file);
  const sources = files.filter(isSource);
  for (const {file, isLink} of entries.filter((entry) => !isDirect(entry))) {
    const target = targetOf(folder, file);
    // A link with no target and no extension is likely to a folder that a build has yet to make.
    if (isLink && (isSource(file) || (target?.isFolder ?? !path.extname(file))))
      diagnostics.push(reportLink(file, target, sources));
    else if (target && isPublic(target.file)) files.push(file);
    else if (target && (isSource(file) || /\.md$/i.test(file)))
      diagnostics.push(warning('skipped-file', file, 1, `Skipped: ${LEADS_TO_PRIVATE}.`));
  }
  if (gitignore.hasGitFailed) {
    const message = 'git could not say what it ignores, so all that its ignore files name is left out, tracked or not.';
    diagnostics.push(warning('gitignore', '', 1, message));
  }
  return {files: files.sort(compareText), diagnostics: [...diagnostics, ...(await findIdleGlobs(folder, globs))]};
}
