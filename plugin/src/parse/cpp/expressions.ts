import {memoize} from '../../model/collections.js';
import type {BodyBuilder} from '../body-builder.js';
import {UNKNOWN, type Call, type Expr, type Local, type NameExpr, type Value} from '../facts.js';
import {readAssembly} from './assembly.js';
import {spellType, templateArgsOf} from './declarators.js';
import {spellAsWritten, type Span} from './tokens.js';
import {toLiteral, toStringLiteral} from './literals.js';
import {implies, LocalAliases} from './local-aliases.js';
import type {Word} from './names.js';
import type {PhraseReader} from './phrases.js';
import {isPlain} from './scalars.js';
import type {Stream} from './stream.js';
import type {Syntax} from './syntax.js';
import {ASSEMBLY, TYPE_KEYWORDS} from './words.js';

const MAX_LIST_TOKENS = 2000;
const MAX_VALUE_LENGTH = 400;
const CASTS = new Set(['static_cast', 'reinterpret_cast', 'const_cast', 'dynamic_cast']);
/** These give back their argument. */
const PASSERS = new Set(['std::move', 'std::forward', 'HIP_KERNEL_NAME']);
const operatorNamed = memoize((sign: string): NameExpr => ({op: 'name', name: `operator${sign}`}));

/** What a function's body needs from the file around it. */
export interface Surroundings {
  conditionAt(token: number): string | undefined;
  /** The comment and the condition of the declaration in this span of tokens. */
  describe(span: Span): Pick<Local, 'doc' | 'condition'>;
  reportUnreadable(span: Span): void;
}

/** Turns syntax into expressions, and records their calls and assignments in the body. */
export abstract class ExpressionReader {
  aliases = new LocalAliases();
  /** Takes a lambda that is launched, with the call's name and the statement's first token. Returns `Call.inlineKernel`. */
  onKernel?: (lambda: Syntax, taker: Word, statement: number) => number;
  /** The first token of the statement being read, with the specifiers that the grammar does not see. */
  protected start = 0;
  /** Whether the lambda being read does. */
  protected returnsReference = false;
  protected lambdas: Map<Expr, Syntax> | undefined;
  protected readonly stream: Stream;

  constructor(
    protected readonly reader: PhraseReader,
    readonly builder: BodyBuilder,
    /** Host code keeps its arguments as written, since any call in it may turn out to be a launch. */
    private readonly isHost: boolean,
    protected readonly file: Surroundings,
  ) {
    this.stream = reader.stream;
  }

  protected abstract statement(node: Syntax): void;
  protected abstract lambda(node: Syntax): Expr;
  /** Notes what can be known of code that could not be parsed. */
  protected abstract unreadable(span: Span): void;

  private textOf({from, to}: Span): string {
    const text = spellAsWritten(
      this.stream.tokens,
      from,
      Math.min(to, from + MAX_VALUE_LENGTH, this.stream.tokens.length),
    );
    return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
  }

  value(span: Span, expr: Expr): Value {
    const {tokens} = this.stream;
    let isUnsure: boolean | undefined;
    for (let i = span.from, to = Math.min(span.to, tokens.length); i < to && !isUnsure; i++)
      isUnsure = tokens[i]!.origin.isUnsure;
    return {expr, text: this.textOf(span), isUnsure};
  }

  /** Reads a comma-separated list that the phrase's own tree does not cover. */
  list(span: Span): Value[] {
    const nodes = span.to - span.from > MAX_LIST_TOKENS ? [] : this.reader.read(span, 'list')?.nodes;
    if (!nodes) this.unreadable(span);
    return nodes?.map((node) => this.value(node, this.expression(node))) ?? [];
  }

  protected nameOf(word: Word): NameExpr {
    const name = word.name ?? word.mask;
    if (word.to === word.from + 1 && !this.aliases.has(name)) return {op: 'name', name};
    const args = templateArgsOf(this.stream, word)?.map((arg) => this.typeAt(arg, word));
    // Template arguments can call: `tile<block_size()>`.
    if (word.args !== undefined)
      for (const span of this.stream.splitAtCommas(this.stream.inside(word.args))) {
        if (this.stream.find(span, '(') < span.to)
          for (const node of this.reader.read(span, 'list')?.nodes ?? [])
            this.builder.use(this.expression(node), 'read');
      }
    const qualifier = word.last! > word.from + 1 ? this.stream.spell({from: word.from, to: word.last!}) : '';
    const scope =
      qualifier.includes('<') || this.aliases.has(this.stream.text(word.from))
        ? this.typeAt(qualifier.replace(/::\s*(template)?$/, ''), word)
        : '';
    return {
      op: 'name',
      name,
      args,
      scope: scope || undefined,
      type: this.aliases.has(name) ? this.typeAt(name, word) : undefined,
    };
  }

  protected typeAt(type: string, {from}: Span): string {
    return this.aliases.isEmpty ? type : this.aliases.spellOut(type, this.file.conditionAt(from));
  }

  /** After `#if A  float v;  #else  double v;  #endif`, the name means either. */
  private localAt(index: number, place: Span): Expr {
    const {rival, condition} = this.builder.body.locals[index]!;
    return rival === undefined || implies(this.file.conditionAt(place.from), condition)
      ? {op: 'local', index}
      : {op: 'choice', options: [{op: 'local', index}, this.localAt(rival, place)]};
  }

  expression(node: Syntax | undefined): Expr {
    if (!node) return UNKNOWN;
    const {builder, stream} = this;

    switch (node.type) {
      case 'identifier':
      case 'type_identifier': {
        const index = builder.find(node.first.name!);
        return index === undefined ? this.nameOf(node.first) : this.localAt(index, node);
      }
      case 'call_expression':
        return this.call(node);
      case 'number_literal':
        return node.first.name ? this.unevaluated(node.first) : toLiteral(stream.text(node.from));
      case 'binary_expression':
        return this.binary(node);
      case 'primitive_type':
      case 'this':
        return {op: 'name', name: node.first.mask};
      case 'string_literal':
        return toStringLiteral(node.to === node.from + 1 ? stream.text(node.from) : '');
      case 'true':
      case 'false':
        return {op: 'literal', type: 'bool', value: node.type === 'true' ? 1 : 0};
      case 'null':
        return {op: 'literal', type: 'nullptr'};
      case 'parenthesized_expression':
        return this.expression(node.children[0]);
      case 'initializer_pair':
        return this.expression(node.field('value'));
      case 'initializer_list':
        return {op: 'list', items: this.list(stream.inside(node.from)).map(({expr}) => expr)};
      case 'comma_expression':
        builder.evaluate(this.expression(node.field('left')));
        return this.expression(node.field('right'));
      case 'field_expression': {
        const of = this.expression(node.field('argument'));
        const word = node.last;
        return {
          op: 'member',
          of,
          name: word.to > word.from + 1 ? (word.name?.replace(/.*::/, '') ?? '') : (word.name ?? ''),
          arrow: node.field('argument')!.following?.mask === '->' || undefined,
          args: templateArgsOf(stream, word),
        };
      }
      case 'subscript_expression': {
        const of = this.expression(node.field('argument'));
        const by = node.field('indices')!.children.map((child) => this.expression(child));
        if (this.mayCall('[]', of)) this.noteOperator('[]', [of, ...by], node);
        return {op: 'index', of, by};
      }
      case 'pointer_expression':
      case 'unary_expression': {
        const sign = node.first.mask;
        const of = this.expression(node.field('argument'));
        if (sign !== '&' && this.mayCall(sign, of)) this.noteOperator(sign, [of], node);
        return {op: 'unary', sign, of};
      }
      case 'update_expression': {
        const of = this.expression(node.field('argument'));
        builder.use(of, 'update');
        return of;
      }
      case 'assignment_expression': {
        const left = node.field('left')!;
        const right = node.field('right')!;
        const target = this.expression(left);
        const sign = left.following!.mask;
        const source = this.expression(right);
        if (sign !== '=' && this.mayCall(sign, target)) this.noteOperator(sign, [target, source], node);
        builder.assign(
          target,
          sign,
          this.isHost && sign === '=' ? this.value(right, source) : {expr: source, text: ''},
          stream.line(node.from),
        );
        return sign === '=' ? source : target;
      }
      case 'conditional_expression':
        builder.use(this.expression(node.field('condition')), 'read');
        return {
          op: 'choice',
          options: [this.expression(node.field('consequence')), this.expression(node.field('alternative'))],
        };
      case 'cast_expression':
        return {
          op: 'cast',
          type: this.typeAt(spellType(this.reader, [{from: node.from + 1, to: stream.closer[node.from]!}]), node),
          of: this.expression(node.field('value')),
        };
      case 'compound_literal_expression':
      case 'new_expression': {
        const type = node.field('type')!;
        const list = node.field('value') ?? node.field('arguments');
        const made = type.first.name
          ? this.construct(type.first, list && stream.inside(list.from))
          : this.expression(list);
        return node.type === 'new_expression' ? {op: 'cast', type: `${stream.spell(type)}*`, of: made} : made;
      }
      case 'lambda_expression':
        return this.lambda(node);
      default:
        // `delete` runs a destructor that is not looked for.
        if (node.type === 'delete_expression') builder.body.hasGaps = true;
        if (node.type === 'compound_statement') this.statement(node);
        else for (const child of node.children) builder.use(this.expression(child), 'read');
        return UNKNOWN;
    }
  }

  private binary(node: Syntax): Expr {
    const leftNode = node.field('left')!;
    const rightNode = node.field('right')!;
    const left = this.expression(leftNode);
    const operator = leftNode.following!;
    const sign = operator.to === operator.from + 1 ? this.stream.text(operator.from) : this.stream.spell(operator);
    const right = this.expression(rightNode);
    // Only a compiler knows that `(T) *p` is a cast. No one multiplies by a pointer.
    if (
      leftNode.type === 'parenthesized_expression' &&
      left.op === 'name' &&
      /^[*&]$/.test(sign) &&
      !this.stream.tokens[rightNode.from]!.hasSpace
    ) {
      if (right.op !== 'local' || this.builder.body.locals[right.index]!.type?.includes('*'))
        this.builder.use(right, 'unknown');
    }
    if (sign !== '&&' && sign !== '||' && (this.mayCall(sign, left) || this.mayCall(sign, right)))
      this.noteOperator(sign, [left, right], node);
    return {op: 'binary', sign, left, right};
  }

  /** An operator may be a call, unless its operand is plainly a number or a pointer. */
  private mayCall(sign: string, operand: Expr): boolean {
    return this.reader.mayBeOverloaded(sign) && !isPlain(operand, this.builder.body.locals);
  }

  private noteOperator(sign: string, args: Expr[], node: Syntax): void {
    this.builder.body.calls.push({
      callee: operatorNamed(sign),
      args,
      line: this.stream.line(node.from),
      condition: this.file.conditionAt(node.from),
      isImplicit: true,
    });
  }

  private unevaluated(word: Word): Expr {
    const open = this.stream.find(word, '(');
    const inside = this.stream.inside(open);
    if (ASSEMBLY.has(word.name!)) readAssembly(this.stream, inside, this.builder, (span) => this.list(span));
    return word.name === 'sizeof' ? {op: 'sizeof', type: this.typeAt(this.stream.spell(inside), word)} : UNKNOWN;
  }

  /** The call that makes an object of the named type, from the arguments in the span. */
  construct(type: Word, span: Span | undefined, isImplicit?: boolean): Expr {
    const args = span ? this.list(span) : [];
    const call = this.callAt(
      type,
      span?.to ?? type.from,
      this.nameOf(type),
      args.map(({expr}) => expr),
    );
    call.texts = this.isHost ? args.map(({text}) => text) : undefined;
    call.isImplicit = isImplicit;
    return this.builder.call(call);
  }

  /** A call whose name and last token are these. All calls have the same fields, which keeps linking fast. */
  private callAt(name: Word, end: number, callee: Expr, args: Expr[]): Call {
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
      texts: undefined,
      config: undefined,
      inlineKernel: undefined,
      isImplicit: undefined,
      isDiscarded: undefined,
    };
  }

  /** Takes the last argument out of `args` if it is a lambda, or a variable that holds one. */
  private takeKernel(args: Syntax[], taker: Word): number | undefined {
    const last = args.at(-1);
    const held =
      last?.type === 'identifier'
        ? this.builder.body.locals[this.builder.find(last.first.name!) ?? -1]?.init?.expr
        : undefined;
    const lambda = last?.type === 'lambda_expression' ? last : held && this.lambdas?.get(held);
    if (!lambda || !this.onKernel) return undefined;
    args.pop();
    return this.onKernel(lambda, taker, lambda === last ? this.start : lambda.from);
  }

  private call(node: Syntax): Expr {
    const target = node.field('function')!;
    const nodes = node.field('arguments')!.children;
    const callee = this.expression(target);
    if (nodes.length === 1 && callee.op === 'name') {
      const type = CASTS.has(callee.name)
        ? callee.args?.[0]
        : TYPE_KEYWORDS.has(callee.name)
          ? this.stream.spell(target)
          : undefined;
      if (callee.name === 'const_cast') this.builder.body.castsConstAway = true;
      if (type) return {op: 'cast', type, of: this.expression(nodes[0])};
      if (PASSERS.has(callee.name)) return this.expression(nodes[0]);
    }
    const inlineKernel =
      callee.op === 'member' && this.reader.dialect.kernelTakers?.test(callee.name)
        ? this.takeKernel(nodes, target.last)
        : undefined;
    const {launch} = target.last;
    const call = this.callAt(
      target.last,
      node.to - 1,
      callee,
      nodes.map((arg) => this.expression(arg)),
    );
    call.inlineKernel = inlineKernel;
    call.texts = this.isHost ? nodes.map((arg) => (arg.type === 'string_literal' ? '' : this.textOf(arg))) : undefined;
    call.config = launch === undefined ? undefined : this.list(this.stream.inside(launch));
    return this.builder.call(call);
  }
}
