import {readComment, type Comment} from '../comments/comment.js';
import {headingOf} from '../comments/headings.js';
import {countUpTo, groupBy, memoizeWeakly} from '../model/collections.js';
import {mergeDocs, type Doc} from '../model/doc.js';
import type {Lines} from '../sources/lines.js';
import type {Declaration, FileFacts} from '../facts/file.js';

/** A block comment, or line comments that follow each other and are read as one. */
interface Run {
  from: number;
  to: number;
  /** Code stands before it on its line. */
  isTrailing: boolean;
  /** It describes a declaration already, and so can describe no other. */
  isTaken: boolean;
}

type Leading = Pick<Declaration, 'doc' | 'isHidden'> & {isMarked?: boolean};

/** Doxygen's commands that mean something wherever the comment stands: `@file`, `@defgroup`, `@{`. */
const STRUCTURAL =
  /[@\\](?:[{}]|(?:file|cond|endcond|name|(?:def|addto|weak)group|page|mainpage|class|struct|fn|var|def|enum|typedef)\b)/;
/** `int rows; ///< The height.` describes the code before it. */
const POINTS_BACK = /^\/[/*][/*!]</;
const isMarkedLine = (text: string, at: number): boolean => /^\/\/[/!](?!\/)/.test(text.slice(at, at + 4));
/** A function's head that is commented out, with its name: `// __global__ void blur(float* image);` */
const DEAD_FUNCTION = /^\/[/*]\s*(?:template\s*<.*>\s*)?(?:__\w+__|static|inline|void)\s[\w\s:<>*&]*?(\w+)\s*\(/;
const STARTS_KERNEL = /^[^({;]*(__global__|\b(__)?kernel\s|\.(jit|kernel)\b)/;
const MAX_REMEMBERED = 20_000;

/** Licences and stock comments repeat across files. */
const remembered = memoizeWeakly<Record<string, string>, Map<string, Comment | null>>(() => new Map());

/** Where the blanks before an offset start, on its line. */
function startOfMargin(text: string, at: number): number {
  let start = at;
  while (start > 0 && text[start - 1] !== '\n' && (text[start - 1] === ' ' || /\s/.test(text[start - 1]!))) start--;
  return start;
}

/** Whether the comment at `from`, which starts the line below a run, is a part of that run. */
function continues(run: Run, from: number, to: number, text: string, lines: Lines): boolean {
  if (text[from + 1] === '*' || text[run.from + 1] === '*') return false;
  // `/// Blurs.` and `// __global__ void old();` on the next line are two comments, in either order.
  const isMarked = isMarkedLine(text, from);
  if (isMarked !== isMarkedLine(text, run.from) && DEAD_FUNCTION.test(text.slice(isMarked ? run.from : from, to)))
    return false;
  // A comment beside code goes on only in its own column, or with `///<`.
  const columnOf = (at: number): number => at - lines.startOf(lines.lineAt(at));
  return !run.isTrailing || columnOf(from) === columnOf(run.from) || POINTS_BACK.test(text.slice(from, from + 4));
}

function toRuns(text: string, lines: Lines, comments: {from: number; to: number}[]): Run[] {
  const runs: Run[] = [];
  for (const {from, to} of comments) {
    const margin = startOfMargin(text, from);
    const isTrailing = margin > 0 && text[margin - 1] !== '\n';
    const last = runs.at(-1);
    if (last?.to === margin - 1 && !isTrailing && continues(last, from, to, text, lines)) last.to = to;
    else runs.push({from, to, isTrailing, isTaken: false});
  }
  return runs;
}

/** Decides which comment of a file describes what. Offsets are in the file's text. */
export class CommentIndex {
  private readonly runs: Run[];
  private readonly starts: number[];
  private readonly hasSilencers: boolean;

  constructor(
    private readonly text: string,
    private readonly lines: Lines,
    comments: {from: number; to: number}[],
    private readonly aliases: Record<string, string>,
  ) {
    this.hasSilencers = text.includes('warpdoc-ignore');
    this.runs = toRuns(text, lines, comments);
    this.starts = this.runs.map(({from}) => from);
  }

  private raw({from, to}: Run): string {
    return this.text.slice(from, to);
  }

  private read(run: Run): Comment | undefined {
    const raw = this.raw(run);
    const known = remembered(this.aliases);
    if (known.size >= MAX_REMEMBERED) known.clear();
    let comment = known.get(raw);
    if (comment === undefined) known.set(raw, (comment = readComment(raw, this.aliases) ?? null));
    return comment ?? undefined;
  }

  private firstFrom(offset: number): number {
    return countUpTo(this.starts, offset - 1);
  }

  private firstBetween(from: number, to: number): Run | undefined {
    const first = this.firstFrom(from);
    return first < this.runs.length && this.starts[first]! < to ? this.runs[first] : undefined;
  }

  /** Whether a comment starts in this range. */
  hasAny(from: number, to: number): boolean {
    return this.firstBetween(from, to) !== undefined;
  }

  private between(from: number, to: number): Run[] {
    return this.runs.slice(this.firstFrom(from), this.firstFrom(to));
  }

  /** The comment that leads up to the code at `start`. It lies after `after`, and may follow a template line, up to `name`. */
  leading(after: number, start: number, name: number = start): Leading {
    const found: Leading = {doc: undefined, isHidden: undefined};
    if (!this.hasAny(after, name)) return found;
    let below = start;
    for (const run of this.between(after, name).reverse()) {
      const mark = this.text.slice(run.from, run.from + 4);
      // `enum {/** Not started. */ Idle}`
      const leadsOnLine = /^\/\*[*!]/.test(mark) && /^[ \t]*$/.test(this.text.slice(run.to, Math.max(run.to, start)));
      if ((run.isTrailing && !leadsOnLine) || run.isTaken || POINTS_BACK.test(mark)) continue;
      // `template </* class Bias, */ class Scale>`
      if (run.from > start && /^[ \t]*\S/.test(this.text.slice(run.to, run.to + 80)) && !leadsOnLine) continue;
      const comment = this.read(run);
      const head = this.text.slice(start, Math.max(name, start) + 300);
      const isOthers = (subject: string | undefined): boolean =>
        !!subject &&
        !head
          .split(/[;{]/)[0]!
          .split(/[^\w~]+/)
          .includes(subject.replace(/.*:/, ''));
      if (isOthers(comment ? comment.subject : DEAD_FUNCTION.exec(this.raw(run).slice(0, 400))?.[1])) break;
      const hasGap = run.to < below && /\n\s*\n/.test(this.text.slice(run.to, below));
      if (comment?.isFileComment || comment?.group || comment?.memberGroup !== undefined) break;
      // A block comment may keep a line's distance, unless it opens the file. So may whole sentences above a kernel.
      const mayKeepDistance =
        this.text[run.from + 1] === '*' ||
        (/( \S+){4}\.$/.test(this.raw(run).slice(-200).trimEnd()) && STARTS_KERNEL.test(head));
      const holdsAcrossGap =
        !found.doc &&
        (comment?.isMarked ||
          (mayKeepDistance && after > 0 && this.lines.lineAt(run.to) + 2 >= this.lines.lineAt(below)));
      // A declaration that is commented out is what such a comment is about.
      if (hasGap && (!holdsAcrossGap || (!comment?.isMarked && /\);\s*$/m.test(this.raw(run))))) break;
      if (comment && (comment.doc.body.length > 0 || !comment.marks)) {
        found.doc = mergeDocs(comment.doc, found.doc);
        found.isHidden ??= comment.isInternal;
        found.isMarked ||= comment.isMarked;
        run.isTaken = true;
      }
      below = Math.min(below, run.from);
    }
    return found;
  }

  /** The last comment in this range, if it is for a documentation tool and names no other subject. It may describe the file too. */
  markedAbove(after: number, start: number): Doc | undefined {
    const run = this.between(after, start).at(-1);
    const comment = run && !run.isTrailing ? this.read(run) : undefined;
    const isOthers = comment?.isFileComment ?? comment?.group ?? comment?.subject ?? comment?.marks;
    return comment?.isMarked && !isOthers && comment.doc.body.length > 0 ? comment.doc : undefined;
  }

  /** The comment after the code at `last` and before the code at `next`: on the same line, or marked with `<`. */
  trailing(last: number, next: number): Doc | undefined {
    const run = this.firstBetween(last, next);
    if (!run || run.isTaken) return undefined;
    const isBeside = run.isTrailing && this.lines.lineAt(run.from) === this.lines.lineAt(last);
    // `f(int a, /* rows */ int b)` describes what follows.
    const leadsCode =
      next > run.to && !this.text.slice(run.to, next).includes('\n') && /\w/.test(this.text[next] ?? '');
    if (!POINTS_BACK.test(this.raw(run)) && (!isBeside || leadsCode)) return undefined;
    run.isTaken = true;
    return this.read(run)?.doc;
  }

  pointsBack(last: number, next: number): boolean {
    const run = this.firstBetween(last, next > last ? next : Infinity);
    return !!run && !run.isTaken && POINTS_BACK.test(this.raw(run));
  }

  /** A comment that opens a body describes the function if it says so, or if a blank line sets it apart from the code. */
  opening(brace: number, code: number): Doc | undefined {
    const run = this.firstBetween(brace, code);
    if (!run || run.isTrailing) return undefined;
    const isAboutWhole =
      /\bthis (kernel|function)\b|[@\\](brief|param)\b/i.test(this.raw(run)) ||
      /^[ \t]*\n[ \t]*\n/.test(this.text.slice(run.to, code));
    return isAboutWhole ? this.read(run)?.doc : undefined;
  }

  /** The rules that `warpdoc-ignore a, b` comments in this range name. With no name, they silence all. */
  silenced(from: number, to: number, marker: string = 'warpdoc-ignore'): string[] | undefined {
    if (!this.hasSilencers) return undefined;
    const pattern = new RegExp(String.raw`${marker}(?![\w-]):?[ \t]*((?:[a-z-]+(?:, *)?)*)`, 'g');
    const rules = this.between(from, to).flatMap((run) =>
      [...this.raw(run).matchAll(pattern)].flatMap(([, list]) => (list ? list.split(/, */) : ['*'])),
    );
    return rules.length > 0 ? rules : undefined;
  }

  /** A heading between two members of a class, or an `@name` with no braces, starts a section that lasts until the next. */
  private addSections(declarations: Declaration[]): void {
    for (const [parent, members] of groupBy(declarations, (member) => member.parent)) {
      if (parent === undefined || declarations[parent]!.kind !== 'class') continue;
      let section: string | undefined;
      members.forEach((member, i) => {
        const previous = members[i - 1];
        if (previous?.visibility !== member.visibility) section = undefined;
        const [from, to] = [previous?.lines[1] ?? declarations[parent]!.line, member.lines[0] - 1];
        for (const run of from < to ? this.between(this.lines.startOf(from + 1), this.lines.startOf(to + 1)) : []) {
          const raw = this.raw(run);
          const named = STRUCTURAL.test(raw) ? this.read(run) : undefined;
          section = named?.marks
            ? undefined
            : (named?.memberGroup ?? (run.isTaken ? undefined : headingOf(raw)) ?? section);
        }
        member.memberGroup ??= section;
      });
    }
  }

  /** Adds what is left once declarations have their comments: the file's own comment, groups, and hidden regions. */
  finish(facts: FileFacts, headerEnd: number): void {
    const open: {group?: string; memberGroup?: string; isHidden?: boolean; line: number}[] = [];
    const close = (index: number, end: number): void => {
      const [region] = index < 0 ? [] : open.splice(index, 1);
      for (const declaration of facts.declarations.filter(({line}) => region && line > region.line && line <= end)) {
        if (region!.isHidden) declaration.isHidden = true;
        declaration.memberGroup ??= region!.memberGroup;
        if (region!.group && declaration.parent === undefined)
          declaration.doc = mergeDocs(declaration.doc, {body: [], groups: [region!.group]});
      }
    };
    let pending: {group?: string; memberGroup?: string} = {};
    const isStructured = STRUCTURAL.test(this.text);
    for (const run of isStructured ? this.runs : this.between(0, headerEnd)) {
      const isHeader = run.to <= headerEnd && !run.isTrailing;
      const comment = (isHeader && !run.isTaken) || STRUCTURAL.test(this.raw(run)) ? this.read(run) : undefined;
      if (!comment) continue;
      const line = this.lines.lineAt(run.from);
      const subject =
        comment.subject &&
        facts.declarations.find(({scope, name}) => `::${scope}::${name}`.endsWith(`::${comment.subject}`));
      const outer = open.findLast(({group}) => group)?.group;
      const within = outer && outer !== comment.group?.id ? {body: [], groups: [outer]} : undefined;
      for (const {group, doc} of comment.sequels ?? []) facts.groups.push({...group!, doc, line});
      if (comment.group) facts.groups.push({...comment.group, doc: mergeDocs(comment.doc, within)!, line});
      else if (subject) subject.doc = mergeDocs(subject.doc, comment.doc);
      else if (comment.subject && !run.isTaken && !comment.isFileComment)
        (facts.strays ??= []).push({subject: comment.subject, doc: comment.doc});
      else if (comment.isFileComment || (isHeader && !run.isTaken && !comment.marks))
        facts.doc = mergeDocs(facts.doc, comment.doc);
      if (comment.group || comment.memberGroup) pending = {group: comment.group?.id, memberGroup: comment.memberGroup};
      for (const mark of comment.marks ?? []) {
        if (mark === '{' || mark === 'cond') open.push(mark === '{' ? {...pending, line} : {isHidden: true, line});
        else
          close(
            open.findLastIndex(({isHidden}) => !!isHidden === (mark === 'endcond')),
            line,
          );
        pending = {};
      }
    }
    while (open.length > 0) close(open.length - 1, Infinity);
    this.addSections(facts.declarations);
    facts.silenced = this.silenced(0, Infinity, 'warpdoc-ignore-file');
  }
}
