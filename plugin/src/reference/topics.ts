import type {DoxygenComment} from '../comments/doxygen.js';
import {readDoxFile, readMarkdownPage} from '../comments/pages.js';
import type {Group} from '../facts/file.js';
import type {Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {append, groupBy, unique} from '../model/collections.js';
import {UNTITLED_MAIN_PAGE} from '../model/constants.js';
import {mergeProse, walkProse, type Doc, type Prose} from '../model/doc.js';
import {fileNameOf, isReadme, toPagePaths, toProseAnchor} from '../model/ids.js';
import type {Options} from '../model/options.js';
import type {RefTopic, SymbolKey} from '../model/reference.js';
import type {Source} from '../sources/read.js';
import type {Addresses} from './addresses.js';
import type {ProseLinker, Target} from './prose.js';

/** One comment's share of a topic. */
type Part = Group & {path: string; unit?: Unit};

/** With a Doxyfile, every Markdown file is a page, but for a README, which its folder shows. */
function partsOfFile({path, text}: Source, {aliases, doxygen}: Options): Part[] {
  const isPage = doxygen && !isReadme(path);
  const id =
    path === doxygen?.mainPage
      ? 'mainpage'
      : isPage
        ? `md_${path.replace(/\.\w+$/, '').replace(/\W/g, '_')}`
        : undefined;
  const comments: DoxygenComment[] = /\.dox$/i.test(path)
    ? readDoxFile(text, aliases)
    : readMarkdownPage(text, aliases, id);
  return comments
    .flatMap((comment) => [comment, ...(comment.sequels ?? [])])
    .flatMap(({group, doc}) =>
      group
        ? {
            ...group,
            title: group.title || (group.id === id && id !== 'mainpage' ? fileNameOf(path) : ''),
            doc,
            path,
            line: 1,
          }
        : [],
    );
}

/** Doxygen's groups and pages, wherever they are defined, and all else that `@ref` can name and that is no symbol. */
export class Topics {
  readonly targets = new Map<string, Target>();
  private readonly parts: Map<string, Part[]>;
  private readonly urls: Map<string, string>;
  private readonly members = new Map<string, Entity[]>();

  constructor({units, entities}: Program, pages: Source[], addresses: Addresses, options: Options) {
    const hasReadme = pages.some(({path}) => isReadme(path) && !path.includes('/'));
    // A `@mainpage` in code that has no page is most likely that of a copied library, and must not replace the README.
    const isForeign = (unit: Unit): boolean =>
      hasReadme &&
      !options.doxygen &&
      !addresses.ofFile(unit) &&
      unit.facts.groups.some(({id}) => id === 'mainpage') &&
      unit.entities.some(({kind}) => kind !== 'macro');
    const parts: Part[] = [
      ...units
        .filter((unit) => !isForeign(unit))
        .flatMap((unit) => unit.facts.groups.map((group) => ({...group, unit, path: unit.path}))),
      ...pages.flatMap((page) => partsOfFile(page, options)),
    ];
    for (const entity of entities.filter(({isHidden}) => !isHidden)) {
      const page = addresses.of(entity).url?.replace(/#.*/, '');
      for (const {doc} of [entity, ...(entity.declarations ?? [])]) {
        const lists = doc?.labels?.filter(({kind}) => kind === 'list') ?? [];
        for (const {id, title = ''} of lists)
          parts.push({id, title, doc: {body: []}, unit: entity.unit, path: entity.unit.path, line: entity.line});
        for (const id of [...(doc?.groups ?? []), ...lists.map((list) => list.id)]) append(this.members, id, entity);
        this.addAnchors(doc, page);
      }
    }
    for (const unit of units) this.addAnchors(unit.facts.doc, addresses.ofFile(unit));
    this.parts = groupBy(parts, ({id}) => id);
    const paths = toPagePaths([...this.parts.keys()].map(encodeURIComponent));
    this.urls = new Map(
      [...this.parts.keys()].map((id) => [id, `${addresses.base}/groups/${paths.get(encodeURIComponent(id))}`]),
    );
    for (const {id, doc, path, unit} of parts) {
      const target = {url: this.urls.get(id)!, title: this.titleOf(id)};
      this.addAnchors(doc, target.url);
      for (const name of [id, ...(unit ? [] : [path]), ...(id === 'mainpage' ? ['index'] : [])])
        this.targets.set(name, target);
    }
  }

  private addAnchors(doc: Doc | undefined, page: string | undefined): void {
    for (const {kind, id, title} of (page && doc?.labels) || [])
      if (kind === 'anchor') this.targets.set(id, {url: `${page}#${toProseAnchor(id)}`, title});
  }

  private titleOf(id: string): string {
    return this.parts.get(id)!.find(({title}) => title)?.title ?? (id === 'mainpage' ? UNTITLED_MAIN_PAGE : id);
  }

  /** Joins each topic's parts, which `@addtogroup` may spread over many files. */
  freeze(linker: ProseLinker, keyOf: (entity: Entity) => SymbolKey): RefTopic[] {
    const ids = [...this.parts.keys()];
    const children = new Map<string, string[]>();
    for (const {id, doc} of [...this.parts.values()].flat()) {
      for (const parent of doc.groups ?? []) append(children, parent, id);
      walkProse(doc.body, (node) => node.type === 'reference' && node.isSubpage && append(children, id, node.target));
    }
    return [...this.parts].map(([id, parts]) => ({
      title: this.titleOf(id),
      url: this.urls.get(id)!,
      body: parts.reduce(
        (sofar: Prose, {doc, path, unit, line}) =>
          mergeProse(sofar, linker.completePage([...doc.body, ...(doc.examples ?? [])], {path, line, unit})),
        [],
      ),
      members: unique(this.members.get(id) ?? []).map(keyOf),
      subtopics: unique(children.get(id) ?? []).flatMap((child) =>
        child !== id && ids.includes(child) ? ids.indexOf(child) : [],
      ),
      isMain: id === 'mainpage' || undefined,
    }));
  }
}
