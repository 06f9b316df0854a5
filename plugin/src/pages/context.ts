import {append, groupBy, memoize, reachable, unique} from '../model/collections.js';
import {mapProse, type Prose} from '../model/doc.js';
import {fileNameOf, folderOf} from '../model/ids.js';
import type {Options} from '../model/options.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import {isScript, type RefFile, type RefSymbol} from '../model/reference.js';
import {Landmarks} from '../query/landmarks.js';
import {Questions} from '../query/questions.js';
import type {Comparison} from '../review/diff/change.js';
import {affectedBy} from '../review/diff/sections.js';
import {argumentsOf, Classes} from './classes.js';
import type {LinkList, LinkTo, Mark} from './props.js';

/** The site that the pages go into. */
export interface Host {
  title: string;
  baseUrl: string;
  trailingSlash?: boolean;
  /** The address below which the repository shows the documented folder. */
  sourceUrl?: string;
  /** The address of an image of the documented folder, or undefined if it can't be read. */
  imageUrl(path: string): string | undefined;
  /** The hand-written pages that mention each symbol. */
  guides: ReadonlyMap<RefSymbol, LinkTo[]>;
  /** What has changed, where the site is built against an earlier revision. */
  changes?: Comparison;
  options: Pick<Options, 'guides' | 'since'>;
}

const MAX_LINKS = 40;

export function toLinkList(links: LinkTo[], limit: number = MAX_LINKS): LinkList {
  // "and 1 more" takes the room of the link that it hides.
  return links.length > limit + 1
    ? {links: links.slice(0, limit), more: links.length - limit, rest: links.slice(limit)}
    : {links};
}

/** The reference, indexed the ways that pages read it, and the making of links. */
export class PageContext {
  readonly base: string;
  readonly questions: Questions;
  readonly landmarks: Landmarks;
  readonly classes: Classes;
  /** The address of each name in other projects' references. */
  readonly outside: Map<string, string>;
  /** Which symbols are new, have changed or are affected by a change, by their ids. */
  readonly marks: Map<string, Mark>;
  readonly includers = new Map<RefFile, RefFile[]>();
  readonly kernelsReaching = new Map<RefSymbol, RefSymbol[]>();
  /** The functions that name each constant, variable or macro. */
  readonly users = new Map<RefSymbol, RefSymbol[]>();
  readonly folders: Map<string, {url: string; intro?: Prose}>;
  /** What each name in a symbol's code means. */
  readonly meanings = memoize(
    ({meanings}: RefSymbol) => new Map(meanings?.map(([name, key]) => [name, this.index.symbol(key)])),
  );

  constructor(
    readonly index: ReferenceIndex,
    readonly host: Host,
  ) {
    const {base, files, folders} = index.reference;
    this.base = base;
    this.questions = new Questions(index, {
      hrefOf: (symbol) => this.hrefOf(symbol),
      nameOf: ({path, url}) => ({text: fileNameOf(path), href: url && this.href(`${url}?view=source#L`)}),
    });
    this.landmarks = new Landmarks(this.questions);
    this.classes = new Classes(index);
    this.outside = new Map(index.reference.outside);
    this.folders = new Map(folders.map((folder) => [folder.path, folder]));
    const {changes = []} = host.changes ?? {};
    this.marks = new Map<string, Mark>([
      ...changes.flatMap(({before, after}) => (after ? [[after.id, before ? 'changed' : 'added'] as const] : [])),
      ...[...affectedBy(changes)].map((id) => [id, 'affected'] as const),
    ]);
    for (const file of files)
      for (const included of index.includedBy(file)) if (included !== file) append(this.includers, included, file);
    for (const fn of index.symbols.filter((symbol) => symbol.kind === 'function' && index.fileOf(symbol).url)) {
      for (const used of this.meanings(fn).values())
        if (used.kind === 'variable' || used.kind === 'macro') append(this.users, used, fn);
      if (fn.role === 'kernel') for (const reached of this.reachedFrom(fn)) append(this.kernelsReaching, reached, fn);
    }
  }

  /** What a function surely calls or hands on, directly or not, kernels aside. */
  reachedFrom(fn: RefSymbol): Set<RefSymbol> {
    const calleesOf = (from: RefSymbol): RefSymbol[] =>
      this.index.callsFrom(from).flatMap(({to, isAmbiguous}) => (isAmbiguous || to.role === 'kernel' ? [] : to));
    return reachable(calleesOf(fn), calleesOf);
  }

  /** A path below the base URL as an address. Pages are folders unless the site says otherwise, and a host would redirect to the slash. */
  href(url: string): string {
    const end = url.search(/[?#]|$/);
    const path = url.slice(1, end).replace(/\/$/, '');
    return this.host.baseUrl + path + (this.host.trailingSlash !== false && path ? '/' : '') + url.slice(end);
  }

  /** The address of something that is served as it is. */
  dataHref(path: string): string {
    return `${this.host.baseUrl}${`${this.base}/warpdoc-data/${path}`.slice(1)}`;
  }

  folderUrl(folder: string): string {
    return this.folders.get(folder)!.url;
  }

  /** `here` is the file whose page holds the link. */
  hrefOf(symbol: RefSymbol, here?: RefFile): string | undefined {
    const {url, file, anchor} = symbol;
    if (isScript(symbol)) return this.linkToFile(this.index.fileOf(symbol)).href;
    return url && (file === here?.key ? `#${anchor}` : this.href(url));
  }

  lineHref({url}: RefFile, line: number): string | undefined {
    return url && this.href(`${url}?view=source#L${line}`);
  }

  linkToFile(file: RefFile): LinkTo {
    return {text: file.path, href: file.url && this.href(file.url)};
  }

  linkToLine(file: RefFile, line: number): LinkTo {
    return {text: `${fileNameOf(file.path)}:${line}`, href: this.lineHref(file, line)};
  }

  private filesByName: Map<string, RefFile[]> | undefined;

  /** Its folder and its name, and as many folders more as tell it from the other files. */
  private readonly shortPathOf = memoize(({path}: RefFile): string => {
    const parts = path.split('/');
    this.filesByName ??= groupBy(this.index.reference.files, (file) => fileNameOf(file.path));
    const rivals = this.filesByName.get(fileNameOf(path))!.filter((other) => other.path !== path);
    const endings = parts.map((_, i) => parts.slice(-2 - i).join('/'));
    return endings.find((ending) => !rivals.some((other) => `/${other.path}`.endsWith(`/${ending}`))) ?? path;
  });

  linkTo(symbol: RefSymbol, here?: RefFile): LinkTo {
    const [file, owner, {name}] = [this.index.fileOf(symbol), this.index.ownerOf(symbol), symbol];
    if (isScript(symbol)) return {...this.linkToFile(file), note: 'top level'};
    const member = owner?.kind === 'class' ? `${owner.name}${this.index.dialectOf(symbol).separator}${name}` : name;
    const text =
      symbol.enclosing === undefined && !(symbol.kernel && name === 'operator()')
        ? member + argumentsOf(symbol)
        : symbol.title;
    const isNear = here && folderOf(file.path) === folderOf(here.path);
    return {
      text,
      href: this.hrefOf(symbol, here),
      note: file === here ? undefined : isNear ? fileNameOf(file.path) : this.shortPathOf(file),
    };
  }

  /** Those of `home` first. Overloads are told apart by their lines. */
  linksTo(symbols: RefSymbol[], home: RefFile, here: RefFile | undefined, limit?: number): LinkList {
    const all = unique(symbols).sort(
      (a, b) => Number(b.file === home.key) - Number(a.file === home.key) || a.file - b.file,
    );
    // Without a note of their own, those of this file would seem to lie in the next one.
    const ownNote = all.some(({file}) => file !== here?.key) ? 'this file' : undefined;
    const links = all.map((symbol) => this.linkTo(symbol, here)).map((link) => ({...link, note: link.note ?? ownNote}));
    const namesakes = groupBy(links, ({text, note}) => `${text} ${note}`);
    const told = links.map((link, i) => {
      const same = namesakes.get(`${link.text} ${link.note}`)!;
      return {
        link: same.length > 1 ? {...link, text: `${link.text} (line ${all[i]!.line})`} : link,
        isLate: same.indexOf(link) > 1,
      };
    });
    // Ten overloads of one name would take all the room before the fold.
    return toLinkList(
      told.sort((a, b) => Number(a.isLate) - Number(b.isLate)).map(({link}) => link),
      limit,
    );
  }

  crumbsTo(folder: string): LinkTo[] {
    const names = folder ? folder.split('/') : [];
    return [
      {text: this.host.title, href: this.href(this.base || '/')},
      ...names.map((text, i) => ({text, href: this.href(this.folderUrl(names.slice(0, i + 1).join('/')))})),
    ];
  }

  /** Prose with this site's addresses in it. Undefined if it is empty. */
  prose(prose: Prose | undefined): Prose | undefined {
    if (!prose?.length) return undefined;
    return mapProse(prose, (node) => {
      if (node.type === 'reference')
        return node.url
          ? {
              type: node.type,
              target: '',
              children: node.children,
              url: node.url.startsWith('#') ? node.url : this.href(node.url),
            }
          : node.children;
      if (node.type !== 'image') return node;
      const url = this.host.imageUrl(node.url);
      return url ? {...node, url} : {type: 'text', value: node.alt ?? ''};
    });
  }
}
