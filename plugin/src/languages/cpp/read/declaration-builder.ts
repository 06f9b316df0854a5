import type {Declaration, FileFacts} from '../../../facts/file.js';
import {mergeDocs, type ParamDoc} from '../../../model/doc.js';
import type {SymbolKind} from '../../../model/types.js';
import {readingOf} from '../preprocess/hashed-tokens.js';
import type {Span} from '../preprocess/tokens.js';
import {readName, type Word} from '../syntax/names.js';
import type {Stream} from '../syntax/stream.js';
import type {FileContext} from './context.js';
import {readSpecifiers, readTemplateParams, type Specifiers} from './declarators.js';
import {findMentions} from './mentions.js';
import {qualifierOf, templateArgsOf} from './types.js';

/** Where declarations stand. */
export interface Enclosure extends Pick<Declaration, 'scope' | 'parent' | 'isInternal' | 'isExternC' | 'visibility'> {
  /** The template parameters of the enclosing classes. */
  typeNames: string[];
}

/** One declaration's tokens, from the first specifier on. */
export interface Extent extends Span {
  /** The first token that the grammar saw. */
  start: number;
  /** Where its comment ends, if a macro on a line of its own stands between the two. */
  lead?: number;
  /** Unknown macros in it. */
  unknown: Word[];
}

export function join(scope: string, name: string): string {
  return scope && name ? `${scope}::${name}` : scope || name;
}

/** Records what declarations of all kinds have: a name, a place, a comment, a template line and the names that they use. */
export class DeclarationBuilder {
  protected readonly stream: Stream;

  constructor(
    protected readonly file: FileContext,
    protected readonly facts: FileFacts,
  ) {
    this.stream = file.reader.stream;
  }

  protected add(
    kind: SymbolKind,
    word: Word,
    site: Extent,
    scope: Enclosure,
    specifiers: Specifiers = this.specifiers(site, word),
  ): Declaration {
    const {stream} = this;
    const last = word.last ?? word.from;
    const qualifier = last > word.from ? readName(stream, word.from, last - 1).name!.replace(/^::/, '') : '';
    const token = stream.tokens[last]!;
    const {templates} = specifiers;
    const templateParams =
      templates.length > 0 ? templates.flatMap((open) => readTemplateParams(this.file.reader, open)) : undefined;
    // These are taken first, or they would pass for the declaration's own comment.
    const described =
      templateParams &&
      templates
        .flatMap((open) => stream.splitAtCommas(stream.inside(open)))
        .flatMap((span, i): ParamDoc[] => {
          const body = this.file.annotator.describeParam(span)?.body;
          return body?.length ? [{name: templateParams[i]!.name, body}] : [];
        });
    const {doc, isHidden, condition, silenced} = this.file.annotator.annotate(
      {from: site.lead ?? site.from, to: site.to},
      site.start,
    );
    const {macros, doubt} = readingOf(stream.tokens, kind === 'class' ? {from: 0, to: 0} : site);
    const line = stream.line(last);
    const lines: Declaration['lines'] = [
      Math.min(stream.line(site.from), line),
      Math.max(stream.line(site.to - 1), line),
    ];
    const declaration: Declaration = {
      kind,
      name: qualifier
        ? word.name!.slice(word.name!.indexOf(qualifier) + qualifier.length + 2)
        : (word.name ?? word.mask).replace(/^::/, ''),
      scope: join(scope.scope, qualifier),
      qualifier: qualifier ? qualifierOf(this.file.reader, word) : undefined,
      parent: scope.parent,
      line,
      lines,
      span: stream.offsetsOf(site),
      at: token.origin.isMade ? undefined : token.at,
      doc,
      macros,
      doubt,
      isHidden,
      condition,
      silenced,
      isInternal: scope.isInternal || (scope.parent === undefined && specifiers.words.includes('static')) || undefined,
      isExternC: scope.isExternC || specifiers.isExternC,
      isMacroMade: (token.origin.isMade && !token.origin.written) || undefined,
      visibility: scope.visibility,
      template:
        templateParams &&
        templates
          .map(
            (open) =>
              `template ${stream.asWritten({from: open, to: stream.after(open)}).replace(/^< | (?=>$)/g, (edge) => edge.trim())}`,
          )
          .join('\n'),
      templateParams,
      specializes: templateArgsOf(this.file.reader, word),
    };
    if (described?.length) declaration.doc = mergeDocs(declaration.doc, {body: [], templateParams: described});
    this.facts.declarations.push(declaration);
    return declaration;
  }

  protected specifiers(site: Extent, name: Word): Specifiers {
    return readSpecifiers(
      this.file.reader,
      {from: site.from, to: name.from},
      site.unknown.filter(({from}) => from < name.from),
    );
  }

  protected mention(declaration: Declaration, spans: Span[], scope: Enclosure, lambdas: Span[] = []): void {
    const {templateParams, params, body} = declaration;
    // A body's first locals are the parameters.
    const declared = new Set(scope.typeNames);
    templateParams?.forEach(({name}) => declared.add(name));
    (body?.locals ?? params)?.forEach(({name}) => declared.add(name));
    const mentions = findMentions(this.stream, spans, declared, this.file.reader.dialect, lambdas);
    if (mentions.length > 0) declaration.mentions = mentions;
  }
}
