import {CONVERSION, type Local} from '../../../facts/body.js';
import type {Expr, TypeRef} from '../../../facts/expressions.js';
import {hasPointer, isArray, isMutableReference, isNamed, isReference} from '../../../facts/types.js';
import {storageOf} from '../../../meaning/dialect.js';
import type {Span} from '../preprocess/tokens.js';
import type {Syntax} from '../syntax/syntax.js';
import {readDeclarator, readSpecifiers, type Declarator} from './declarators.js';
import {ExpressionReader} from './expressions.js';
import {isScalarType} from './scalars.js';
import {layoutAttributesIn, readDeclaredType, type SizeReader} from './types.js';

/** Reads the declarations of variables and aliases inside a function. */
export abstract class LocalReader extends ExpressionReader {
  protected readonly readSize: SizeReader = (span) => (span.from < span.to ? this.list(span)[0] : undefined);

  /** The offset of the macro that wrote this token. */
  private madeAt(index: number): number | undefined {
    const {origin, at} = this.stream.tokens[index]!;
    return origin.isMade ? at : undefined;
  }

  protected defineAlias(name: string, type: TypeRef, node: Syntax): void {
    // With `__attribute__((vector_size(16)))`, it is not the type that it names.
    const hasOwnLayout = layoutAttributesIn(this.stream, node).length > 0;
    this.names.define(name, {
      type: hasOwnLayout ? {kind: 'unknown', text: `decltype(${name})`} : type,
      condition: this.file.conditionAt(node.from),
      madeAt: this.madeAt(node.from),
    });
  }

  /** The names of `auto [a, b]`, as a list to assign to. */
  protected declareBindings({from, to}: Span, source: Local['source']): Expr {
    const {stream, builder} = this;
    const names = stream.tokens.slice(from, to).filter(({kind}) => kind === 'word');
    const line = stream.line(from);
    return {
      op: 'list',
      items: names.map(({text}, position) => ({
        expr: builder.local(builder.declare({name: text, line, source: source && {...source, position}})),
        text,
      })),
    };
  }

  protected declaration(node: Syntax): void {
    const {stream, builder} = this;
    const declarators = node.fields('declarator').map(readDeclarator);
    const base = {from: this.start, to: declarators[0]!.span.from};
    const {words, space: declaredSpace} = readSpecifiers(this.reader, base);
    for (const declarator of declarators) {
      const {name, span, signature} = declarator;
      if (!name) {
        // `auto [a, b] = f();`
        const value = declarator.value && this.value(declarator.value, this.expression(declarator.value));
        const target = this.declareBindings(span, value && {of: value.expr});
        if (value) builder.evaluate(builder.assign(target, '=', value, stream.line(span.from)));
        // Its names are read as copies, so what `auto& [a, b]` refers to may change unseen.
        if (value && /^(?!.*const).*&/.test(stream.spell({from: base.from, to: span.to})))
          builder.evaluate({op: 'unknown', parts: [{op: 'unary', operator: '&', of: value.expr}]});
        continue;
      }
      const spans = [base, {from: span.from, to: signature ? name.to : span.to}];
      const declared = readDeclaredType(this.reader, spans, [name]);
      const space = declaredSpace ?? storageOf(this.reader.dialect, this.typeAt(declared, name));
      const type = this.typeAt(space ? readDeclaredType(this.reader, spans, [name], this.readSize) : declared, name);
      const local: Local = {name: name.name ?? name.mask, type, line: stream.line(name.from), space};
      if (words.includes('extern')) local.isExtern = true;
      if (words.includes('static')) local.isStatic = true;
      if (words.includes('constexpr')) local.isConstexpr = true;
      if (words.includes('constexpr') || (words.includes('const') && !hasPointer(type) && !isReference(type)))
        local.isConstant = true;
      const attributes = space ? layoutAttributesIn(stream, {from: base.from, to: node.to}) : [];
      if (space && (builder.isInInnerBlock || attributes.length > 0)) local.isUnsettled = true;
      // `alignas(16)` and `__align__(16)` leave the type as it is. Any other, such as `vector_size(16)`, changes it.
      if (attributes.some((word) => !word.includes('lign'))) local.type = {kind: 'unknown', text: type.text};
      const init = this.initializer(node, declarator, type);
      // `extern void f(int);` declares a function, which calls must still find.
      if (signature && (isNamed(type, 'void') || local.isExtern)) continue;
      const index = builder.declare(local);
      const condition = this.file.conditionAt(name.from);
      if (condition) local.condition = condition;
      if (init) local.init = init;
      if (init && isMutableReference(type)) builder.noteChange(init.expr);
      builder.emit({op: 'declare', local: index});
      if (init && hasPointer(type)) this.noteConversion(init.expr, local.line);
      const madeAt = local.isConstant ? this.madeAt(node.to - 1) : undefined;
      if (madeAt !== undefined) this.dispatches.noteConstant(index, madeAt);
      if (space || (local.isConstant && init && !/\b(thread|block)Idx\b/.test(init.text)))
        Object.assign(local, this.file.describe({from: base.from, to: node.to}));
    }
  }

  /** `T* rows = Shared<T>();` calls a conversion operator, if `Shared` is a class. */
  private noteConversion(of: Expr, line: number): void {
    const call = of.op === 'call' ? this.builder.body.calls[of.index]! : undefined;
    if (call?.args.length === 0 && call.callee.op === 'name')
      this.builder.evaluate(
        this.builder.call({callee: {op: 'member', of, name: CONVERSION}, args: [], line, isImplicit: true}),
      );
  }

  private initializer(
    node: Syntax,
    {value = node.field('value'), signature, span}: Declarator,
    type: TypeRef,
  ): Local['init'] {
    // `dim3 block(TILE, TILE);` parses as the declaration of a function.
    const list =
      signature?.field('parameters') ??
      (value?.type === 'argument_list' || value?.type === 'initializer_list' ? value : undefined);
    const typeName = node.field('type')!.first;
    if (signature && (isNamed(type, 'void') || this.reader.read(this.stream.inside(list!.from), 'list') === undefined))
      return undefined;
    if (typeName.name && !isScalarType(type) && !isReference(type) && (list || !value)) {
      const made = this.construct(typeName, list && this.stream.inside(list.from), true);
      if (!list) return {expr: made, text: ''};
      const written = this.value(list, made);
      return {...written, text: this.stream.asWritten(typeName) + written.text};
    }
    if (!list)
      return (
        value &&
        this.value(
          {from: Math.min(this.stream.find({from: span.to, to: value.from}, '=') + 1, value.from), to: value.to},
          this.expression(value),
        )
      );
    const listed = this.braces(this.stream.inside(list.from));
    return listed.items.length === 1 && !listed.keys && !isArray(type) ? listed.items[0] : this.value(list, listed);
  }
}
