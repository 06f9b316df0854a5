import {basePathOf} from '../link/addresses.js';
import {isScript, type Edge, type Entity, type Launch, type Program, type Unit} from '../link/program.js';
import type {Analysis} from '../analyze/index.js';
import {append, groupBy, memoize, reachable, unique} from '../model/collections.js';
import {mapProse, type Prose} from '../model/doc.js';
import {fileNameOf, folderOf} from '../model/ids.js';
import type {Options} from '../model/options.js';
import type {SymbolIndex} from '../link/symbol-index.js';
import type {Topic} from '../link/topics.js';
import type {Change} from '../review/diff.js';
import type {LinkList, LinkTo, Mark} from './props.js';

/** What pages are made from. */
export interface Content {
  options: Options;
  program: Program;
  analysis: Analysis;
  pagePaths: Map<string, string>;
  topics: Topic[];
  symbols: SymbolIndex;
  introOf(folder: string): Prose | undefined;
}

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
  guides: ReadonlyMap<Entity, LinkTo[]>;
  /** What has changed, where the site is built against an earlier revision. */
  changes?: Change[];
}

const MAX_LINKS = 40;

export function toLinkList(links: LinkTo[], limit: number = MAX_LINKS): LinkList {
  return {links: links.slice(0, limit), more: links.length > limit ? links.length - limit : undefined};
}

/** The program, indexed the ways that pages read it, and the making of links. */
export class PageContext {
  readonly base: string;
  /** Which symbols are new or have changed, by their ids. */
  readonly marks: Map<string, Mark>;
  readonly edgesFrom: Map<Entity, Edge[]>;
  readonly edgesTo: Map<Entity, Edge[]>;
  readonly launchesOf: Map<Entity, Launch[]>;
  readonly launchesFrom: Map<Entity, Launch[]>;
  readonly includers = new Map<Unit, Unit[]>();
  readonly kernelsReaching = new Map<Entity, Entity[]>();
  /** The functions that name each constant, variable or macro. */
  readonly users = new Map<Entity, Entity[]>();
  /** What each name that an entity mentions means, where that is one symbol or one overload set. */
  readonly meanings = memoize((entity: Entity): Map<string, Entity> => {
    const resolver = this.content.program.resolverOf(entity);
    return new Map(
      entity.mentions?.names.flatMap((name) => {
        const found = resolver.lookup(name, entity);
        const [first] = found.some(({kind}) => kind === 'class')
          ? found.filter(({specializes}) => !specializes)
          : found;
        const isOne =
          first &&
          (first.kind === 'class' ||
            found.every(({unit, kind}) => unit === first.unit && (kind !== 'function' || found.length === 1)));
        return isOne ? [[name.replace(/\.[xyz]$/, ''), first] as const] : [];
      }),
    );
  });

  constructor(
    readonly content: Content,
    readonly host: Host,
  ) {
    const {program, options} = content;
    this.base = basePathOf(options);
    this.marks = new Map(
      host.changes?.flatMap(({before, after}) => (after ? [[after.id, before ? 'changed' : 'added'] as const] : [])),
    );
    this.edgesFrom = groupBy(program.edges, ({from}) => from);
    this.edgesTo = groupBy(program.edges, ({to}) => to);
    this.launchesOf = groupBy(program.launches, ({kernel}) => kernel);
    this.launchesFrom = groupBy(program.launches, ({from}) => from);
    for (const unit of program.units)
      for (const included of unique(unit.includes.flatMap((include) => include.unit ?? [])))
        append(this.includers, included, unit);
    for (const entity of program.entities.filter(({unit, kind}) => unit.url && kind === 'function')) {
      for (const used of this.meanings(entity).values())
        if (used.kind === 'variable' || used.kind === 'macro') append(this.users, used, entity);
      for (const reached of entity.role === 'kernel'
        ? reachable(this.calleesOf(entity), (fn) => this.calleesOf(fn))
        : [])
        append(this.kernelsReaching, reached, entity);
    }
  }

  /** What a function surely calls or hands on, kernels aside. */
  calleesOf(fn: Entity): Entity[] {
    return (
      this.edgesFrom.get(fn)?.flatMap(({to, isAmbiguous}) => (isAmbiguous || to.role === 'kernel' ? [] : to)) ?? []
    );
  }

  /** A path below the base URL as an address, with the site's trailing slash. */
  href(url: string): string {
    const end = url.search(/[?#]|$/);
    const path = url.slice(1, end).replace(/\/$/, '');
    return this.host.baseUrl + path + (this.host.trailingSlash && path ? '/' : '') + url.slice(end);
  }

  /** The address of something that is served as it is. */
  dataHref(path: string): string {
    return `${this.host.baseUrl}${`${this.base}/warpdoc-data/${path}`.slice(1)}`;
  }

  folderUrl(folder: string): string {
    return `${this.base}/${folder ? this.content.pagePaths.get(folder) : 'files'}`;
  }

  /** `here` is the file whose page holds the link. */
  hrefOf({url, unit, anchor}: Entity, here?: Unit): string | undefined {
    return url && (unit === here ? `#${anchor}` : this.href(url));
  }

  lineHref({url}: Unit, line: number): string | undefined {
    return url && this.href(`${url}?view=source#L${line}`);
  }

  linkToFile(unit: Unit): LinkTo {
    return {text: unit.path, href: unit.url && this.href(unit.url)};
  }

  linkToLine(unit: Unit, line: number): LinkTo {
    return {text: `${fileNameOf(unit.path)}:${line}`, href: this.lineHref(unit, line)};
  }

  linkTo(entity: Entity, here?: Unit): LinkTo {
    const {unit, owner, name} = entity;
    if (isScript(entity)) return {...this.linkToFile(unit), note: 'top level'};
    const text =
      owner?.kind === 'class' ? `${owner.name}${unit.dialect.language === 'python' ? '.' : '::'}${name}` : name;
    const isNear = here && folderOf(unit.path) === folderOf(here.path);
    return {
      text,
      href: this.hrefOf(entity, here),
      note:
        unit === here
          ? undefined
          : unit.path
              .split('/')
              .slice(isNear ? -1 : -2)
              .join('/'),
    };
  }

  /** Those of `home` first. Overloads are told apart by their lines. */
  linksTo(entities: Entity[], home: Unit, here: Unit | undefined, limit?: number): LinkList {
    const all = unique(entities).sort(
      (a, b) => Number(b.unit === home) - Number(a.unit === home) || a.unit.index - b.unit.index,
    );
    const {links, more} = toLinkList(
      all.map((entity) => this.linkTo(entity, here)),
      limit,
    );
    const namesakes = groupBy(links, ({text, note}) => `${text} ${note}`);
    return {
      more,
      links: links.map((link, i) =>
        namesakes.get(`${link.text} ${link.note}`)!.length > 1
          ? {...link, text: `${link.text} (line ${all[i]!.line})`}
          : link,
      ),
    };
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
      if (node.type === 'reference') return node.url ? {...node, target: '', url: this.href(node.url)} : node.children;
      if (node.type !== 'image') return node;
      const url = this.host.imageUrl(node.url);
      return url ? {...node, url} : {type: 'text', value: node.alt ?? ''};
    });
  }
}
