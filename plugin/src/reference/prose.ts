import {posix} from 'node:path';
import {slug as githubSlug} from 'github-slugger';
import type {Heading, Image, Link, PhrasingContent, RootContent} from 'mdast';
import {dedent} from '../comments/indentation.js';
import {dialectOfPath} from '../libraries/index.js';
import type {Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {warning} from '../model/diagnostics.js';
import {
  mapDoc,
  mapProse,
  mergeDocs,
  plainText,
  walkProse,
  type Doc,
  type Prose,
  type SymbolReference,
  type Transclusion,
} from '../model/doc.js';
import {fileNameOf, folderOf, toProseAnchor} from '../model/ids.js';
import type {Diagnostic} from '../model/types.js';
import type {Addresses} from './addresses.js';
import {commentOf} from './comments.js';
import {SymbolIndex} from './symbol-index.js';

/** Whose words these are. */
export interface Author {
  path: string;
  line: number;
  unit?: Unit;
  entity?: Entity;
}

/** A name that leads nowhere. It is explicit if the author asked for a link. */
export interface Unresolved {
  name: string;
  author: Author;
  isExplicit: boolean;
}

/** A page, a section or an anchor that prose can refer to. */
export interface Target {
  url: string;
  title?: string;
}

/** What prose needs from outside the program. */
export interface ProseSources {
  files: string[];
  assets: string[];
  /** The address of each name in other projects' references. */
  outside: ReadonlyMap<string, string>;
  cite(key: string): string | undefined;
  /** A file's text. Throws, in words for a diagnostic, if it can't be had. */
  read(path: string): string;
  /** A formula as HTML. Throws if it is not valid. */
  drawMath(tex: string, isBlock: boolean): string;
  targets: ReadonlyMap<string, Target>;
  addresses: Addresses;
  /** Another symbol's complete description. Undefined if that is still waiting for this one. */
  descriptionOf(entity: Entity): Doc | undefined;
}

/** Names that are clearly code even without backticks: `cell_loop()`, `ns::Name`, `Tile<T>::size`. */
const CODE_IN_TEXT = /((?<![\w:.%/])[A-Za-z_]\w*(?:(?:::~?[A-Za-z_]\w*)+(?:\(\))?|(?:\.\w+)*\(\)))/;
const CAPITALISED = /((?<![\w./-])[a-z\d_]*[A-Z]\w+(?![\w/-]|\.\w))/;
const NAME = /^(?:::)?([A-Za-z_][\w:.~]*)(?:<[^()]*>)?(\(.*\))?$/;

const NOT_LISTED = 'it is not in the documented folder, or is hidden, ignored or excluded';

const withoutSignature = (target: string): string => target.replace(/(?<!operator)(<[^<>()]*>)?\(.*/, '');

/** Whether it surely has nothing to complete, as most paragraphs have. */
function isPlain(node: RootContent): boolean {
  if (node.type === 'paragraph') return node.children.every(isPlain);
  return node.type === 'text' ? !/::|\(\)/.test(node.value) : node.type === 'break';
}

/** A heading can be linked to by its words, as on GitHub: `[below](#build-steps)`. */
function withAnchor(heading: Heading): Heading {
  const id = toProseAnchor(githubSlug(plainText([heading])));
  return heading.children.some(({type}) => type === 'anchor')
    ? heading
    : {...heading, children: [{type: 'anchor', id}, ...heading.children]};
}

/** A build's or a licence's badge, whose words mean nothing without its picture. */
const BADGE = /^https?:\/\/(\S*\bbadge|img\.shields\.io\/)/i;

/** Completes prose once the symbols are known: links, copied docs, snippets, images and formulas. */
export class ProseLinker {
  /** Faults that every build reports. */
  readonly diagnostics: Diagnostic[] = [];
  readonly unresolved: Unresolved[] = [];
  readonly index: SymbolIndex;

  constructor(
    private readonly program: Program,
    private readonly sources: ProseSources,
  ) {
    this.index = new SymbolIndex(program);
  }

  /** The description with its prose completed, and with the parameters and results that `@copydoc` brings. */
  completeDoc(doc: Doc, author: Author): Doc {
    let copied: Doc | undefined;
    walkProse(doc.body, (node) => {
      if (node.type === 'transclusion' && node.what !== 'snippet' && node.what !== 'copybrief')
        copied = mergeDocs(copied, this.docToCopy(node, author, false));
    });
    return mergeDocs(
      mapDoc(doc, (prose) => this.complete(prose, author)),
      copied && {...copied, body: []},
    )!;
  }

  complete(prose: Prose, author: Author): Prose {
    if (prose.every(isPlain)) return prose;
    return mapProse(prose, (node, parent) => {
      const isLinked = parent?.type === 'link' || parent?.type === 'reference' || parent?.type === 'heading';
      switch (node.type) {
        case 'text':
          if (isLinked || isPlain(node)) return node;
          return node.value
            .split(CODE_IN_TEXT)
            .map(
              (part, i): PhrasingContent =>
                (i % 2 ? this.linkName(part, {type: 'inlineCode', value: part}, author) : undefined) ?? {
                  type: 'text',
                  value: part,
                },
            );
        case 'inlineCode':
          return (isLinked ? undefined : this.linkName(node.value, node, author)) ?? node;
        case 'reference':
          return node.url ? node : this.resolve(node, author);
        case 'transclusion':
          return node.what === 'snippet' ? this.snippet(node, author) : this.copy(node, author);
        case 'math':
        case 'inlineMath':
          return node.data ? node : this.math(node, author);
        case 'heading':
          return withAnchor(node);
        case 'link':
          return this.link(node, author);
        case 'image':
          return this.image(node, author);
        default:
          return node;
      }
    });
  }

  /** On a page of prose, a class's name is a link by itself if it has a capital letter, as in Doxygen: `Solver`. */
  completePage(prose: Prose, author: Author): Prose {
    return mapProse(this.complete(prose, author), (node, parent) =>
      node.type !== 'text' || /^(link|reference|heading)$/.test(parent?.type ?? '')
        ? node
        : node.value.split(CAPITALISED).flatMap((value, i): PhrasingContent[] => {
            const found = i % 2 ? this.index.find(value, author.unit, undefined, true) : undefined;
            const url = found?.kind === 'class' ? this.urlOf(found) : undefined;
            const word: PhrasingContent = {type: 'text', value};
            return url ? [{type: 'reference', target: value, url, children: [word]}] : value ? [word] : [];
          }),
    );
  }

  private report(rule: string, {path, line}: Author, message: string): void {
    this.diagnostics.push(warning(rule, path, line, message));
  }

  private linkName(written: string, shown: PhrasingContent, author: Author): PhrasingContent | undefined {
    const {unit, entity} = author;
    const file = /\.\w+$/.test(written) ? this.index.fileNamed(written, author.path) : undefined;
    const page = file && file !== unit ? this.sources.addresses.ofFile(file) : undefined;
    if (page) return {type: 'reference', target: written, url: page, children: [shown]};
    const [, name, call] = NAME.exec(written) ?? [];
    if (
      !name ||
      [...(entity?.params ?? []), ...(entity?.templateParams ?? []), ...(entity?.body?.locals ?? [])].some(
        (own) => own.name === name,
      )
    )
      return undefined;
    const found = this.index.find(name, unit, entity, call !== undefined || name.includes('::'));
    const outside = found ? undefined : this.sources.outside.get(name);
    if (outside) return {type: 'link', url: outside, children: [shown]};
    if (!found && name.includes('::')) this.unresolved.push({name, author, isExplicit: false});
    const url = found && found !== entity ? this.sources.addresses.of(found).url : undefined;
    return url ? {type: 'reference', target: name, url, children: [shown]} : undefined;
  }

  private urlOf(target: Entity | Unit): string | undefined {
    const {addresses} = this.sources;
    return 'kind' in target ? addresses.of(target).url : addresses.ofFile(target);
  }

  private resolve(node: SymbolReference, author: Author): PhrasingContent {
    if (node.isCitation) return {...node, url: this.sources.cite(node.target)};
    const name = withoutSignature(node.target).replace('#', '::').replace(/^::/, '');
    const first = this.index.find(name, author.unit, author.entity, !node.isHashed);
    if (node.isHashed)
      return {
        ...node,
        url: first && this.urlOf(first),
        children: first ? [{type: 'inlineCode', value: name}] : node.children,
      };
    const found = first ? this.index.overloadOf(first, node.target) : this.index.fileNamed(name, author.path);
    const {url = found && this.urlOf(found), title} = this.sources.targets.get(name) ?? {};
    const outside = url || found ? undefined : this.sources.outside.get(name);
    if (outside) return {type: 'link', url: outside, children: node.children};
    if (!url && !found && node.explicit && this.index.ending(name).length === 0)
      this.unresolved.push({name, author, isExplicit: true});
    return {...node, url, children: title && node.isBare ? [{type: 'text', value: title}] : node.children};
  }

  private docToCopy({target}: Transclusion, author: Author, reports: boolean): Doc | undefined {
    const name = withoutSignature(target);
    const first = this.index.find(name, author.unit, author.entity, true);
    const source = first && this.index.overloadOf(first, target);
    // `@copydoc scale` on an overload of `scale` means another overload.
    const other =
      source === author.entity
        ? (this.index.ending(name).find((entity) => entity !== source && commentOf(entity, this.program)) ?? source)
        : source;
    const doc = other && this.sources.descriptionOf(other);
    if (doc) return doc;
    if (reports)
      this.report(
        'copydoc',
        author,
        other
          ? `@copydoc ${target} leads back to this comment.`
          : `@copydoc ${target} names nothing.${this.index.speller.hint(name)}`,
      );
    return undefined;
  }

  private copy(node: Transclusion, author: Author): Prose {
    const body = this.docToCopy(node, author, true)?.body;
    if (!body)
      return [
        {
          type: 'paragraph',
          children: [
            {type: 'text', value: 'See '},
            {type: 'inlineCode', value: node.target},
            {type: 'text', value: '.'},
          ],
        },
      ];
    return node.what === 'copybrief' ? body.slice(0, 1) : node.what === 'copydetails' ? body.slice(1) : body;
  }

  /** Beside the author's file, or else the one file of the project whose path ends so. Never outside the folder. */
  private locate(written: string, author: Author): string | undefined {
    const {files, assets} = this.sources;
    const beside = posix.join(folderOf(author.path), written);
    const fits = (file: string): boolean => `/${file}`.endsWith(`/${written}`);
    const ending = (assets.some(fits) ? assets : files).filter(fits);
    return files.includes(beside) ? beside : ending.length === 1 ? ending[0] : undefined;
  }

  private snippet({target, marker}: Transclusion, author: Author): RootContent {
    try {
      const path = this.locate(target, author);
      if (!path) throw new Error(NOT_LISTED);
      const lines = this.sources.read(path).trimEnd().split('\n');
      const [from, to] = marker
        ? lines.flatMap((line, i) => (line.includes(`[${marker}]`) ? i : []))
        : [-1, lines.length];
      if (to === undefined) throw new Error(`it has no two lines marked [${marker}]`);
      return {
        type: 'code',
        lang: dialectOfPath(path)?.language.id ?? 'cpp',
        value: dedent(lines.slice(from! + 1, to).join('\n')),
      };
    } catch (error) {
      this.report('missing-file', author, `Cannot show ${target}: ${(error as Error).message}.`);
      return {type: 'paragraph', children: [{type: 'inlineCode', value: `${target} ${marker ?? ''}`.trim()}]};
    }
  }

  private math(node: RootContent & {value: string}, author: Author): RootContent {
    try {
      return {...node, data: {html: this.sources.drawMath(node.value, node.type === 'math')}} as RootContent;
    } catch (error) {
      this.report(
        'math',
        author,
        `Cannot draw a formula: ${(error as Error).message.replace(/^KaTeX parse error: |\p{M}/gu, '').replace(/\s+/g, ' ')}`,
      );
      return {type: node.type === 'math' ? 'code' : 'inlineCode', value: node.value};
    }
  }

  /** Only web and mail addresses stay links, and paths that lead to a page. */
  private link(node: Link, author: Author): RootContent | Prose {
    if (node.children.length === 0) return [];
    if (/^(https?:\/\/|mailto:)/i.test(node.url)) return node;
    const {children} = node;
    const {targets} = this.sources;
    if (node.url.startsWith('ref:'))
      return this.resolve({type: 'reference', target: node.url.slice(4), explicit: true, children}, author);
    const [written = '', fragment = ''] = node.url.split('#');
    if (!written && fragment)
      return {
        type: 'reference',
        target: node.url,
        url: targets.get(fragment)?.url ?? `#${toProseAnchor(fragment)}`,
        children,
      };
    const path = posix.join(folderOf(author.path), written);
    const file = this.index.fileNamed(path, author.path);
    const url = targets.get(path)?.url ?? (file && this.urlOf(file));
    return url ? {type: 'reference', target: node.url, url, children: node.children} : node.children;
  }

  /** An image's `url` becomes its path in the folder. One on another host becomes a link, so that no page requests it. */
  private image(node: Image, author: Author): RootContent | Prose {
    const label: PhrasingContent = {type: 'text', value: node.alt || fileNameOf(node.url)};
    if (BADGE.test(node.url)) return [];
    if (/^https?:\/\//i.test(node.url)) return {type: 'link', url: node.url, children: [label]};
    const path = /\.(png|jpe?g|gif|webp|svg)$/i.test(node.url) ? this.locate(node.url, author) : undefined;
    if (!path && author.unit) this.report('missing-file', author, `Cannot show the image ${node.url}: ${NOT_LISTED}.`);
    return path ? {...node, url: path, alt: node.alt || fileNameOf(path)} : label;
  }
}
