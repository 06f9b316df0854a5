import type {Call, Local} from '../../../facts/body.js';
import {implies, type Condition} from '../../../facts/conditions.js';
import type {Expr, NameExpr, Snippet, TypeRef} from '../../../facts/expressions.js';
import {namedType, templateArgsIn} from '../../../facts/types.js';
import type {BodyBuilder} from '../../body-builder.js';
import {spellAsWritten, type Span} from '../preprocess/tokens.js';
import type {Word} from '../syntax/names.js';
import type {StatementParser} from '../syntax/statements.js';
import type {Stream} from '../syntax/stream.js';
import type {Syntax} from '../syntax/syntax.js';
import {Dispatches} from './dispatch.js';
import {LocalNames} from './local-names.js';
import {qualifierOf, readType, templateArgsOf} from './types.js';

/** A longer list is read item by item, since the grammar takes no statement of any length. */
const LONG_LIST_TOKENS = 2000;
const MAX_VALUE_LENGTH = 400;

/** What a function's body needs from the file around it. */
export interface Surroundings {
  conditionAt(token: number): Condition | undefined;
  /** The comment and the condition of the declaration in this span of tokens. */
  describe(span: Span): Pick<Local, 'doc' | 'condition'>;
  reportUnreadable(span: Span): void;
}

/** Reads what expressions are made of: names, lists, new objects, and values as they are written. */
export abstract class OperandReader {
  readonly names: LocalNames;
  protected readonly dispatches: Dispatches;
  protected readonly stream: Stream;

  constructor(
    protected readonly reader: StatementParser,
    readonly builder: BodyBuilder,
    /** Host code keeps its arguments as written, since any call in it may turn out to be a launch. */
    protected readonly isHost: boolean,
    protected readonly file: Surroundings,
    /** A lambda sees the aliases of the function around it. */
    aliases?: LocalNames['aliases'],
  ) {
    this.stream = reader.stream;
    this.names = new LocalNames((name) => builder.find(name), aliases);
    this.dispatches = new Dispatches(builder, this.names);
  }

  abstract expression(node: Syntax | undefined): Expr;
  /** Notes what can be known of code that could not be parsed. */
  protected abstract unreadable(span: Span): void;

  protected textOf({from, to}: Span): string {
    const text = spellAsWritten(
      this.stream.tokens,
      from,
      Math.min(to, from + MAX_VALUE_LENGTH, this.stream.tokens.length),
    );
    return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
  }

  value(span: Span, expr: Expr): Snippet {
    const {tokens} = this.stream;
    let isUnsure: boolean | undefined;
    for (let i = span.from, to = Math.min(span.to, tokens.length); i < to && !isUnsure; i++)
      isUnsure = tokens[i]!.origin.isUnsure;
    return {expr, text: this.textOf(span), isUnsure};
  }

  /** The items of a comma-separated list that the statement's own tree does not cover. */
  protected itemsIn(span: Span): Syntax[] {
    const {stream} = this;
    if (span.to - span.from <= LONG_LIST_TOKENS) {
      const nodes = this.reader.read(span, 'list')?.nodes;
      if (!nodes) this.unreadable(span);
      return nodes ?? [];
    }
    // A table of plain data names nothing.
    const isData = !stream.tokens.slice(span.from, span.to).some(({kind}) => kind === 'word');
    const parts = isData ? [] : stream.splitAtCommas(span);
    return parts.flatMap((part) =>
      parts.length > 1 ? this.itemsIn(part) : (this.reader.read(part, 'list')?.nodes ?? []),
    );
  }

  private item(node: Syntax): Snippet {
    const value = node.type === 'initializer_pair' ? node.field('value')! : node;
    return this.value(value, this.expression(value));
  }

  list(span: Span): Snippet[] {
    return this.itemsIn(span).map((node) => this.item(node));
  }

  /** `{1, 2}` or `{.rows = 1, .columns = 2}` */
  braces(span: Span): Expr & {op: 'list'} {
    const nodes = this.itemsIn(span);
    const keys = nodes.map(({type, first, from}): Expr | undefined =>
      type === 'initializer_pair' && first.mask === '.'
        ? {op: 'literal', type: 'string', value: this.stream.text(from + 1)}
        : undefined,
    );
    return {op: 'list', items: nodes.map((node) => this.item(node)), keys: keys.some(Boolean) ? keys : undefined};
  }

  protected variable(node: Syntax): Expr {
    const {repeat} = this.stream.tokens[node.from]!.origin;
    if (repeat?.isStandIn) return this.dispatches.readStandIn(repeat);
    const index = this.builder.find(node.first.name!);
    return index === undefined ? this.nameOf(node.first) : this.localAt(index, node);
  }

  protected nameOf(word: Word): NameExpr {
    const name = word.name ?? word.mask;
    return word.to === word.from + 1 && !this.names.has(name) ? {op: 'name', name} : this.longNameOf(word, name);
  }

  /** One with a qualifier or template arguments, or an alias. */
  private longNameOf(word: Word, name: string): NameExpr {
    const args = templateArgsOf(this.reader, word)?.map((arg) => this.typeAt(arg, word, true));
    // Template arguments can call, and those calls are links too: `tile<block_size()>`.
    if (word.args !== undefined)
      for (const span of this.stream.splitAtCommas(this.stream.inside(word.args))) {
        if (this.stream.find(span, '(') < span.to)
          for (const node of this.reader.read(span, 'list')?.nodes ?? []) this.expression(node);
      }
    const qualifier = word.last! > word.from + 1 ? qualifierOf(this.reader, word) : undefined;
    const isType =
      qualifier &&
      (qualifier.kind === 'decltype' ||
        templateArgsIn(qualifier).length > 0 ||
        this.names.has(this.stream.text(word.from)));
    return {
      op: 'name',
      name,
      args,
      scope: isType ? this.typeAt(qualifier, word) : undefined,
      type: this.names.has(name) ? this.typeAt(namedType(name), word) : undefined,
    };
  }

  protected typeAt(type: TypeRef, {from}: Span, isArgument?: boolean): TypeRef {
    return this.names.spellOut(type, this.file.conditionAt(from), isArgument);
  }

  /** After `#if A  float v;  #else  double v;  #endif`, the name means either. */
  private localAt(index: number, place: Span): Expr {
    const {rival, condition} = this.builder.body.locals[index]!;
    return rival === undefined || implies(this.file.conditionAt(place.from), condition)
      ? this.builder.local(index)
      : {op: 'choice', options: [this.builder.local(index), this.localAt(rival, place)]};
  }

  /** The call that makes an object of the named type, from the arguments in the span. */
  construct(type: Word, span: Span | undefined, isImplicit?: boolean): Expr {
    const {items, keys} = span ? this.braces(span) : {items: [], keys: undefined};
    // Only a struct with no constructor takes designators.
    if (keys) return {op: 'cast', type: this.typeAt(readType(this.reader, type), type), of: {op: 'list', items, keys}};
    const call = this.callAt(
      type,
      span?.to ?? type.from,
      this.nameOf(type),
      items.map(({expr}) => expr),
    );
    call.texts = this.isHost ? items.map(({text}) => text) : undefined;
    call.isImplicit = isImplicit;
    return this.builder.call(call);
  }

  /** A call whose name and last token are these. */
  protected callAt(name: Word, end: number, callee: Expr, args: Expr[]): Call {
    const token = this.stream.tokens[name.last ?? name.from]!;
    const line = this.stream.line(name.from);
    const endLine = this.stream.line(end);
    return {
      callee,
      args,
      line,
      endLine: endLine > line ? endLine : undefined,
      at: token.origin.isMade || token.kind !== 'word' ? undefined : token.at,
      condition: this.file.conditionAt(name.from),
    };
  }
}
