/** Page paths and anchors. Users link to these, so the rules here must not change between releases. */

/** Pages that a file or folder of the same name must not take. */
const RESERVED_PAGES = ['files', 'search', 'portability', 'coverage', 'changes', 'groups', 'warpdoc-data'];

export const SECTION_ANCHORS = {
  overview: 'overview',
  components: 'key-components',
  kernels: 'kernels',
  device: 'device-functions',
  other: 'other-key-functions-and-classes',
  variables: 'important-variables-and-constants',
  examples: 'usage-examples',
  dependencies: 'dependencies-and-interactions',
  internal: 'internal-dependencies',
  external: 'external-libraries',
  interactions: 'interactions',
} as const;
export type Section = keyof typeof SECTION_ANCHORS;

const SIGN_NAMES: Record<string, string> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'star',
  '/': 'slash',
  '%': 'mod',
  '=': 'eq',
  '<': 'lt',
  '>': 'gt',
  '!': 'not',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '~': 'tilde',
  '(': 'call',
  '[': 'index',
  ',': 'comma',
};

/** FNV-1a: a short, stable tag. Not for anything that must resist collisions. */
export function fingerprint(text: string, start: number = 0x811c9dc5): number {
  let hash = start | 0;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

function tag(text: string): string {
  return fingerprint(text).toString(36).slice(-4);
}

export function slug(text: string): string {
  const unaccented = /^[ -~]*$/.test(text) ? text : text.normalize('NFKD').replace(/\p{M}/gu, '');
  return unaccented
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, '-')
    .replace(/^-|-$/g, '');
}

/** The anchor of a place that an author has named. No symbol's has two hyphens in a row. */
export const PROSE_ANCHOR = 'doc--';

export function toProseAnchor(label: string): string {
  return PROSE_ANCHOR + (slug(label) || tag(label));
}

/** Hands out each name once. `taken` has the last number that was tried with each. */
function claim(taken: Map<string, number>, wanted: string): string {
  let name = wanted;
  let n = taken.get(wanted) ?? 1;
  while (taken.has(name)) name = `${wanted}-${++n}`;
  taken.set(name, 1).set(wanted, n);
  return name;
}

/** A page path for each file and each folder above one, unique whatever the letter case. */
export function toPagePaths(files: string[]): Map<string, string> {
  const pages = new Map<string, string>();
  const taken = new Map(RESERVED_PAGES.map((page) => [page, 1]));
  for (const file of [...files].sort()) {
    let [path, page] = ['', ''];
    for (const name of file.split('/')) {
      path += name;
      if (!pages.has(path)) {
        const plain = slug(name);
        // A folder called `index` would overwrite its parent's index.html.
        const free = plain !== '' && plain !== 'index' && !taken.has(page + plain);
        pages.set(path, claim(taken, page + (free ? plain : slug(`${plain}-${tag(name)}`))));
      }
      page = `${pages.get(path)}/`;
      path += '/';
    }
  }
  return pages;
}

function toAnchor(name: string): string {
  if (/^\w+$/.test(name)) return name.toLowerCase();
  if (/^\w+(?:::\w+)*$/.test(name)) return name.toLowerCase().replaceAll('::', '-');
  const spelt = name.replace(/operator\W+|~/g, (signs) =>
    signs.replace(/[-+*/%=<>!&|^~([,]/g, (sign) => ` ${SIGN_NAMES[sign]} `),
  );
  return slug(spelt) || tag(name);
}

/** A parameter's type as an overload's anchor spells it. It goes by the text, so that released anchors stay. */
export function typeInAnchor(text: string): string {
  return text.replace(/\b(const|__restrict__)\b/g, '').replaceAll('*', ' ptr');
}

/** An anchor for each name of one file. Only namesakes show their `variant`: the parameter types, say. The `later` names follow, and take what is left. */
export function toAnchors(names: string[], variantOf: (index: number) => string, later: string[] = []): string[] {
  const plain = names.map(toAnchor);
  const counts = new Map<string, number>();
  for (const anchor of plain) counts.set(anchor, (counts.get(anchor) ?? 0) + 1);
  const taken = new Map<string, number>(Object.values(SECTION_ANCHORS).map((anchor) => [anchor, 1]));
  const anchors = plain.map((anchor, i) => {
    const isAlone = counts.get(anchor) === 1;
    // No other name can come to have this anchor.
    if (isAlone && !anchor.includes('-') && !taken.has(anchor)) return anchor;
    const variant = isAlone ? '' : variantOf(i);
    const suffix = variant.length <= 32 ? variant && slug(variant) : tag(variant);
    return claim(taken, suffix ? `${anchor}-${suffix}` : anchor);
  });
  return [...anchors, ...later.map((name) => claim(taken, toAnchor(name)))];
}

/** `a::b::c` and `a.b.c` as `['a::b', 'c']`. */
export function splitName(name: string): [scope: string, short: string] {
  const match = /^(.*?)(?:::|\.)(operator\b.*|[^:.]*)$/.exec(name);
  return match && !/^operator\b/.test(name) ? [match[1]!, match[2]!] : ['', name];
}

/** What follows the last `::` or `.`. */
export function shortNameOf(name: string): string {
  return name.slice(Math.max(name.lastIndexOf(':'), name.lastIndexOf('.')) + 1);
}

/** A Python name below a module, which may be just dots: `a.b.c`, `..c`. */
export function joinDotted(module: string, tail: string[]): string {
  return module.endsWith('.') ? module + tail.join('.') : [module, ...tail].join('.');
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function isReadme(path: string): boolean {
  return /^readme\.md$/i.test(fileNameOf(path));
}

export function isTestPath(path: string): boolean {
  return /(^|\/)(tests?|benchmarks?)\/|(^|\/)(test_[^/]*|tests?\.\w+)$|_test\.\w+$/.test(path);
}

/** How many leading folders two paths share. */
export function sharedFolders(a: string, b: string): number {
  let count = 0;
  for (let i = 0; i < a.length && a[i] === b[i]; i++) if (a[i] === '/') count++;
  return count;
}

/** `blur` for `shaders/blur.comp.glsl`. */
export function stemOf(path: string): string {
  return fileNameOf(path).replace(/(?<=.)\..*/, '');
}

/** A file that is compiled, as a header is not. */
export const SOURCE_FILE = /\.(c|cc|cpp|cxx|c\+\+|cu|hip)$/i;

/** Whether a file lies in a folder called `include`, where a library keeps the headers for its users. */
export const isInInclude = (path: string): boolean => /(^|\/)include\//.test(path);

/** Tells the files of a `src/` that has an `include/` beside it. Users see only what that folder declares. */
export function behindInclude(paths: string[]): (path: string) => boolean {
  const homes = new Set(paths.flatMap((path) => /^(.*\/|)include\//.exec(path)?.[1] ?? []));
  return (path) => !isInInclude(path) && [...homes].some((home) => path.startsWith(`${home}src/`));
}

/** Whether a name says that it belongs to a backward pass: `attn_bwd`, `softmaxBackward`. */
export const namesBackward = (name: string): boolean => /bwd|backward/i.test(name);
