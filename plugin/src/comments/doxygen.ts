import type {RootContent} from 'mdast';
import type {Aside, Doc, ParamDoc, Prose} from '../model/doc.js';
import type {Direction} from '../model/types.js';
import {toProseAnchor} from '../model/ids.js';
import {ANCHOR, expandAliases, holdInlineCommands, holdVerbatim, MARK} from './doxygen-inline.js';
import {withoutHidden} from './doxygen-hidden.js';
import {holdHtml} from './html.js';
import {dedentAfterFirstLine} from './indentation.js';
import {Composer, inlineCode, text} from './markdown.js';
import {holdBareCode, holdCodeAndMath, holdIndentedCode} from './markdown-code.js';

/** A comment's description, and what its commands say about the code around it. */
export interface DoxygenComment {
  doc: Doc;
  isFileComment?: boolean;
  /** The symbol that `@class` or `@fn` says it describes, wherever it stands. */
  subject?: string;
  group?: {id: string; title: string};
  /** The further groups and pages that the same comment defines. */
  sequels?: DoxygenComment[];
  /** The title that `@name` gives to the members that follow. */
  memberGroup?: string;
  /** `@{`, `@}`, `@cond` and `@endcond`, in order. */
  marks?: string[];
  isInternal?: boolean;
}

const ASIDES: Record<string, [label: string, tone?: Aside['tone']]> = {
  note: ['Note', 'note'],
  remark: ['Remark', 'note'],
  remarks: ['Remarks', 'note'],
  todo: ['To do', 'info'],
  important: ['Important', 'info'],
  warning: ['Warning', 'warning'],
  attention: ['Attention', 'warning'],
  deprecated: ['Deprecated', 'warning'],
  bug: ['Bug', 'danger'],
  pre: ['Precondition'],
  post: ['Postcondition'],
  invariant: ['Invariant'],
  throw: ['Throws'],
  throws: ['Throws'],
  exception: ['Throws'],
  since: ['Since'],
  version: ['Version'],
  date: ['Date'],
  author: ['Author'],
  authors: ['Authors'],
  copyright: ['Copyright'],
  see: ['See also'],
  sa: ['See also'],
  test: ['Test'],
  satisfies: ['Satisfies'],
  verifies: ['Verifies'],
  raisewarning: ['Warning', 'warning'],
};

/** Commands that take a paragraph. */
const PARAGRAPH = [
  'brief',
  'short',
  'details',
  'param',
  'tparam',
  'returns?',
  'result',
  'retval',
  'par',
  'example',
  'xrefitem',
  ...Object.keys(ASIDES),
];
/** Commands that name the symbol that the comment describes: `@class Grid`. */
const SUBJECTS = ['class', 'struct', 'union', 'enum', 'fn', 'var', 'def', 'typedef'];
/** Commands that take the rest of their line. */
const LINE = [
  ...SUBJECTS,
  'namespace',
  'dir',
  'defgroup',
  'addtogroup',
  'weakgroup',
  'page',
  'mainpage',
  'ingroup',
  'name',
  'cond',
  'relates',
  'related',
  'relatedalso',
  'relatesalso',
  'memberof',
  'headerfile',
  'section',
  'subsection',
  'subsubsection',
  'paragraph',
  'subparagraph',
  'subsubparagraph',
  'requirement',
];
/** Commands that take nothing, or one word. */
const BARE = [
  'file',
  'endcond',
  'internal',
  'endinternal',
  'overload',
  'private',
  'public',
  'protected',
  'nosubgrouping',
  'hideinitializer',
  'showinitializer',
  'callgraph',
  'callergraph',
];
const BLOCK_COMMAND = new RegExp(`${MARK}((?:${[...PARAGRAPH, ...LINE, ...BARE].join('|')})\\b|[{}])`);

const DIRECTION = String.raw`(?:\s*\[\s*((?:in|out|IN|OUT|In|Out)[\w\s,/]*)\])?`;
/**
 * The names after `@param`, with a direction before or after them: `[in] x,y` or `x [out]`. A word after a comma and a
 * space is a name in `x, y The place`, and prose in `n, the size`. A name in backticks is a slot of the `Composer` by now.
 */
const PARAM_HEAD = new RegExp(
  String.raw`^${DIRECTION}\s*[*&]*((?:\w+|\.\.\.)(?:,\w+|, (?!the\b)\w+(?=,| +(?:[-:]|the\b|(?<=[a-z\d_] )[A-Z][a-z])))*|\uE000\d+\uE001)?(?:\.\.\.)?${DIRECTION}`,
);

export function hasBlockCommand(source: string): boolean {
  return /^\s*[@\\][a-z{}]/m.test(source) && BLOCK_COMMAND.test(source);
}

export function toDirection(written: string | undefined): Direction | undefined {
  const [reads, writes] = [/in/i.test(written ?? ''), /out/i.test(written ?? '')];
  return reads && writes ? 'in,out' : reads ? 'in' : writes ? 'out' : undefined;
}

/** A parameter's own comment may start with its direction: `///< [out] The sum.` */
export function takeDirection(body: Prose): Pick<ParamDoc, 'body' | 'direction'> {
  const [first, ...rest] = body;
  const [lead, ...others] = first?.type === 'paragraph' ? first.children : [];
  const mark = lead?.type === 'text' ? /^\[(in|out|in[, /]*out)\]:?\s*/i.exec(lead.value) : null;
  if (!mark) return {body};
  return {
    direction: toDirection(mark[1]),
    body: [{type: 'paragraph', children: [text(mark.input.slice(mark[0].length)), ...others]}, ...rest],
  };
}

/** Adds an aside. A run of the same plain label shares one. */
export function addAside(body: Prose, label: string, tone: Aside['tone'], children: Prose): void {
  const last = body.at(-1);
  if (!tone && last?.type === 'aside' && last.label === label) last.children.push(...children);
  else body.push({type: 'aside', label, tone, children});
}

class CommentReader {
  readonly comment: DoxygenComment = {doc: {body: []}};
  private readonly doc = this.comment.doc;

  constructor(private readonly composer: Composer) {}

  prose(source: string): Prose {
    const {composer} = this;
    for (const [, id] of source.matchAll(ANCHOR)) (this.doc.labels ??= []).push({kind: 'anchor', id: id!});
    return composer.blocks(holdHtml(holdBareCode(holdInlineCommands(source, composer), composer), composer));
  }

  /** Reads one command, and returns the text after its argument. */
  command(name: string, following: string): string {
    if (name === '{' || name === '}' || BARE.includes(name)) return this.bare(name, following);
    const end = following.search(LINE.includes(name) ? /\n|$/ : /\n[ \t]*\n|$/);
    if (LINE.includes(name)) this.line(name, following.slice(0, end).trim());
    else this.paragraph(name, following.slice(0, end));
    return following.slice(end);
  }

  private bare(name: string, following: string): string {
    if (name === 'file') {
      this.comment.isFileComment = true;
      return following.replace(/^[ \t]*\S+\.\w+/, '');
    }
    if (name === 'internal' && this.doc.body.length === 0) this.comment.isInternal = true;
    if (['{', '}', 'endcond'].includes(name)) (this.comment.marks ??= []).push(name);
    return following;
  }

  private line(name: string, argument: string): void {
    const [, word = '', title = ''] = /^(\S*)\s*(.*)/.exec(this.composer.asWritten(argument))!;
    if (SUBJECTS.includes(name))
      this.comment.subject =
        /([\w:~]+)\s*\(/.exec(argument)?.[1] ??
        (/^(var|typedef)$/.test(name) ? /[\w:]+(?=\W*$)/.exec(argument)?.[0] : word);
    else if (name === 'ingroup') (this.doc.groups ??= []).push(...argument.split(/[\s,]+/).filter(Boolean));
    else if (name === 'mainpage') this.comment.group = {id: 'mainpage', title: argument};
    else if (/group$|^page$/.test(name)) this.comment.group = {id: word, title};
    else if (name === 'name') this.comment.memberGroup = this.composer.asWritten(argument);
    else if (name === 'cond') (this.comment.marks ??= []).push(name);
    else if (/^(relate|memberof)/.test(name)) (this.doc.labels ??= []).push({kind: 'relates', id: word});
    else if (/section$|paragraph$|^requirement$/.test(name)) {
      (this.doc.labels ??= []).push({kind: 'anchor', id: word, title});
      const anchor = {type: 'anchor' as const, id: toProseAnchor(word)};
      this.doc.body.push({type: 'heading', depth: name === 'section' ? 2 : 3, children: [anchor, text(title || word)]});
    }
  }

  /** A field's text, without the dash that often leads it: `@param n - size`. A dash alone is an empty field. */
  private field(label: string, source: string): Prose {
    const prose = this.prose(dedentAfterFirstLine(source.replace(/^[ \t]*(?:[-–—]+(?=\s|$)|：|:(?!:))/, '')));
    if (prose.length === 0) (this.doc.blanks ??= []).push(label);
    return prose;
  }

  private param(name: 'param' | 'tparam', argument: string): void {
    const {doc} = this;
    const [head, before, names = '', after] = PARAM_HEAD.exec(argument)!;
    const body = this.field(`@${name} ${names}`.trim(), argument.slice(head.length));
    if (!names) doc.body.push(...body);
    const params = this.composer
      .asWritten(names)
      .replaceAll('`', '')
      .split(/, ?/)
      .filter(Boolean)
      .map((param): ParamDoc => ({name: param, direction: toDirection(before ?? after), body}));
    (doc[name === 'param' ? 'params' : 'templateParams'] ??= []).push(...params);
  }

  private paragraph(name: string, argument: string): void {
    const {doc} = this;
    if (name === 'param' || name === 'tparam') {
      this.param(name, argument);
    } else if (/^(returns?|result|retval)$/.test(name)) {
      const prose = this.field(`@${name}`, name === 'retval' ? this.withCodeFirst(argument) : argument);
      if (prose.length > 0) (doc.returns ??= []).push(...prose);
    } else if (name === 'example' || (name === 'par' && /^[ \t]*(examples?|usage):?[ \t]*(\n|$)/i.test(argument))) {
      (doc.examples ??= []).push(
        ...this.prose(dedentAfterFirstLine(name === 'par' ? argument.replace(/.*/, '') : argument)),
      );
    } else if (name === 'xrefitem') {
      const [head, id = '', label = id, title] = /^\s*(\w+)?(?:\s+"([^"]*)"\s+"([^"]*)")?/.exec(argument)!;
      (doc.labels ??= []).push({kind: 'list', id, title});
      addAside(doc.body, label, undefined, this.prose(dedentAfterFirstLine(argument.slice(head.length))));
    } else if (name === 'par') {
      const title = /.*/.exec(argument)![0];
      if (title.trim()) doc.body.push({type: 'heading', depth: 4, children: this.composer.inline(title)});
      doc.body.push(...this.prose(dedentAfterFirstLine(argument.slice(title.length))));
    } else if (Object.hasOwn(ASIDES, name)) {
      const [label, tone] = ASIDES[name]!;
      const prose = this.field(
        `@${name}`,
        label === 'Throws'
          ? this.withCodeFirst(argument)
          : label === 'See also'
            ? this.withNamesLinked(argument)
            : argument,
      );
      if (prose.length > 0 || name === 'deprecated') addAside(doc.body, label, tone, prose);
    } else doc.body.push(...this.field(`@${name}`, argument));
  }

  private withCodeFirst(argument: string): string {
    return argument.replace(/[\w:.-]+/, (word, at: number) =>
      argument.slice(0, at).trim() ? word : this.composer.hold(inlineCode(word), word),
    );
  }

  /** `@see scale, Grid` names symbols, where `@see the manual` is prose. */
  private withNamesLinked(argument: string): string {
    if (!/^\s*[\w:]+(\s*,\s*[\w:]+)*\.?\s*$/.test(argument)) return argument;
    return argument.replace(/[\w:]+/g, (target) =>
      this.composer.hold({type: 'reference', target, children: [inlineCode(target)]} as RootContent, target),
    );
  }
}

/** Reads a comment's text, without its comment marks, as Doxygen markup with Markdown. */
export function readDoxygen(source: string, aliases: Record<string, string>): DoxygenComment {
  const composer = new Composer();
  let reader = new CommentReader(composer);
  const first = reader.comment;
  const held = withoutHidden(
    holdIndentedCode(holdCodeAndMath(holdVerbatim(expandAliases(source, aliases), composer), composer), composer),
  )
    .replace(/[@\\]parblock\b([^]*?)[@\\]endparblock\b/g, (all, inner: string) =>
      composer.hold(reader.prose(dedentAfterFirstLine(inner)), all),
    )
    // What follows `@internal` in a description is not for readers.
    .replace(/(?<=\S\s+)[@\\]internal\b[^]*?(?:[@\\]endinternal\b|$)/g, '');
  const [lead, ...commands] = held.split(BLOCK_COMMAND);
  const {doc} = reader.comment;
  doc.body.push(...reader.prose(lead!));
  for (let i = 0; i < commands.length; i += 2) {
    if (reader.comment.group && /^(defgroup|page|mainpage)$/.test(commands[i]!)) {
      reader = new CommentReader(composer);
      (first.sequels ??= []).push(reader.comment);
    }
    const rest = reader.prose(reader.command(commands[i]!, commands[i + 1]!));
    reader.comment.doc.body.push(...rest);
    if (reader.comment.marks && reader.comment !== first) (first.marks ??= []).push(...reader.comment.marks.splice(0));
  }
  // Who wrote it and when comes after what it is.
  const isCredit = (node: RootContent): number =>
    Number(node.type === 'aside' && /^(Authors?|Date|Version|Copyright)$/.test(node.label));
  doc.body.sort((a, b) => isCredit(a) - isCredit(b));
  return first;
}
