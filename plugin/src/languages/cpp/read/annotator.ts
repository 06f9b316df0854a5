import type {Local} from '../../../facts/body.js';
import type {Condition} from '../../../facts/conditions.js';
import type {Declaration, FileFacts} from '../../../facts/file.js';
import {countUpTo, firstIndex} from '../../../model/collections.js';
import {mergeDocs, plainText, type Doc} from '../../../model/doc.js';
import type {CommentIndex} from '../../comment-index.js';
import type {Conditions} from '../preprocess/conditions.js';
import type {Span} from '../preprocess/tokens.js';
import {looksLikeMacro} from '../preprocess/words.js';
import type {Stream} from '../syntax/stream.js';
import type {Surroundings} from './operands.js';

const MAX_SYNTAX_PROBLEMS = 5;

/** Gives spans of tokens their comments, conditions and diagnostics. */
export class Annotator implements Surroundings {
  /** A comment is given out once, and a lambda's statements are read twice. */
  private readonly described = new Map<number, Pick<Local, 'doc' | 'condition'>>();

  constructor(
    private readonly stream: Stream,
    private readonly comments: CommentIndex,
    private readonly conditions: Conditions,
    /** Where `#include`s and `#define`s end. A comment above one is not for the code below it. */
    private readonly barriers: number[],
    private readonly problems: FileFacts['problems'],
  ) {}

  private barrierBefore(at: number): number {
    const count = countUpTo(this.barriers, at);
    return count > 0 ? this.barriers[count - 1]! : 0;
  }

  /** Where the comments of the code at token `from` may begin. */
  private earliest(from: number): number {
    const start = this.stream.at(from);
    return Math.max(from > 0 ? this.stream.at(from - 1) + 1 : 0, this.barrierBefore(start));
  }

  private trailing({to}: Span): Doc | undefined {
    const {stream} = this;
    const next = stream.text(to) === ',' || stream.text(to) === ';' ? to + 1 : to;
    return this.comments.trailing(stream.at(to - 1), next < stream.tokens.length ? stream.at(next) : Infinity);
  }

  describeNamespace(from: number): Doc | undefined {
    return this.comments.markedAbove(this.earliest(from), this.stream.at(from));
  }

  /** `name` is the token up to which a comment still leads, as one does between a template line and the rest. */
  annotate(span: Span, name: number = span.from): Pick<Declaration, 'doc' | 'isHidden' | 'condition' | 'silenced'> {
    const {stream, comments} = this;
    const after = this.earliest(span.from);
    const leading = comments.leading(after, stream.at(span.from), stream.at(name));
    // What follows a closing brace names it: `} // end of scale`.
    const closesBlock =
      stream.line(span.to - 1) > stream.line(name) &&
      (stream.text(span.to - 1) === '}' || stream.text(span.to - 2) === '}');
    // Where the parameters have a comment each, the one after the last is not the function's.
    const isLastParams = stream.text(span.to - 2) === ')' && comments.hasAny(stream.at(name), stream.at(span.to - 1));
    const isFree = !closesBlock && !isLastParams;
    const pointsBack = isFree && leading.doc && comments.pointsBack(stream.at(span.to - 1), stream.at(span.to + 1));
    return {
      doc: pointsBack
        ? mergeDocs(leading.isMarked ? leading.doc : undefined, this.trailing(span))
        : ((!leading.isMarked && this.headsGroup(leading.doc, span) ? undefined : leading.doc) ??
          (isFree ? this.trailing(span) : undefined)),
      isHidden: leading.isHidden,
      condition: this.conditions.conditionAt(stream.at(name)),
      silenced: comments.silenced(after, stream.lines.startOf(stream.line(name) + 1)),
    };
  }

  /** `// pointers` above three fields in a row is about all of them, and describes none. */
  private headsGroup(doc: Doc | undefined, {from, to}: Span): boolean {
    const {stream, comments} = this;
    const line = stream.line(from);
    if (!doc || !/^(\w+ )?\w+[^s]s:?$/.test(plainText(doc.body)) || stream.text(to - 1) !== ';') return false;
    const end = stream.lines.startOf(line + 3);
    const next = stream.tokens.slice(
      to,
      firstIndex(stream.tokens, ({at}) => at >= end),
    );
    return next.filter(({text}) => text === ';').length > 1 && !comments.hasAny(stream.at(from), end);
  }

  hasLeading({from}: Span): boolean {
    return this.comments.hasAny(this.earliest(from), this.stream.at(from));
  }

  conditionAt(token: number): Condition | undefined {
    return this.conditions.conditionAt(this.stream.at(token));
  }

  describe(span: Span): Pick<Local, 'doc' | 'condition'> {
    if (!this.described.has(span.from)) {
      const {doc, condition} = this.annotate(span);
      this.described.set(span.from, {doc, condition});
    }
    return this.described.get(span.from)!;
  }

  /** For a `#define`, whose span is in offsets. */
  describeDirective({from, to}: Span): Pick<Declaration, 'doc' | 'condition'> {
    const {comments, stream} = this;
    const condition = this.conditions.conditionAt(from);
    const barrier = this.barrierBefore(from);
    const end = stream.lines.startOf(stream.lines.lineAt(to) + 1);
    if (!comments.hasAny(barrier, end)) return {doc: undefined, condition};
    const code = stream.tokens[firstIndex(stream.tokens, ({at}) => at > from) - 1];
    const leading = comments.leading(Math.max(code ? code.at + 1 : 0, barrier), from).doc;
    return {doc: comments.trailing(to - 1, end) ?? leading, condition};
  }

  describeBody(brace: number): Doc | undefined {
    return this.comments.opening(this.stream.at(brace), this.stream.at(brace + 1));
  }

  /** Whether a comment lies among these tokens, or before the third after them. */
  hasComments({from, to}: Span): boolean {
    const {stream} = this;
    return this.comments.hasAny(stream.at(from), to + 3 < stream.tokens.length ? stream.at(to + 3) + 1 : Infinity);
  }

  /** A parameter's own comment: beside it, or on the line above. */
  describeParam(span: Span): Doc | undefined {
    const {stream} = this;
    const isLast =
      stream.text(span.to) === ')' &&
      stream.line(span.from - 1) < stream.line(span.from) &&
      stream.line(span.to) === stream.line(span.from);
    // `int column) const { // The column.`
    let to = span.to + 1;
    while (
      isLast &&
      stream.line(to) === stream.line(span.to) &&
      /^(const|noexcept|override|final|\{)$/.test(stream.text(to))
    )
      to++;
    const closed = isLast ? this.trailing({from: span.from, to}) : undefined;
    return this.trailing(span) ?? closed ?? this.comments.leading(stream.at(span.from - 1), stream.at(span.from)).doc;
  }

  reportUnreadable(span: Span): void {
    if (this.problems.length >= MAX_SYNTAX_PROBLEMS) return;
    const code = this.stream.asWritten({from: span.from, to: Math.min(span.to, span.from + 30)});
    const shown = code.length > 60 ? `${code.slice(0, 60)}…` : code;
    const line = this.stream.line(span.from);
    const head = this.stream.tokens.slice(span.from, this.stream.find(span, '{'));
    const macro = head.find(({kind, text, traits}) => kind === 'word' && traits === 0 && looksLikeMacro(text))?.text;
    if (!this.problems.some((problem) => problem.line === line))
      this.problems.push({
        rule: 'syntax',
        line,
        message: `Could not read \`${shown}\`.${macro ? ` If ${macro} is a macro from outside this folder, define it in the "macros" option.` : ''}`,
      });
  }
}
