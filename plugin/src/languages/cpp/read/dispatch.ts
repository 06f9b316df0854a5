import {UNKNOWN, type Expr, type Meanings, type TypeRef} from '../../../facts/expressions.js';
import {namedType} from '../../../facts/types.js';
import type {BodyBuilder} from '../../body-builder.js';
import type {Repeat, Token} from '../preprocess/tokens.js';
import type {LocalNames} from './local-names.js';

/**
 * Reads code that a dispatch macro repeats, as `BOOL_SWITCH(flag, Causal, [&] { run<Causal>(); })` does. The first copy is
 * read with the macro's names left open, and each copy says what those names mean there.
 */
export class Dispatches {
  /** For each piece of code, the lambda or the block that its first copy became. */
  private readonly firstCopies = new Map<Token, {op: 'lambda' | 'block'; index: number}>();
  /** The offset of the macro that wrote each constant. */
  private readonly constants = new Map<number, number>();

  constructor(
    private readonly builder: BodyBuilder,
    private readonly names: LocalNames,
  ) {}

  noteConstant(local: number, madeAt: number): void {
    this.constants.set(local, madeAt);
  }

  /** The aliases and constants that the macro has declared around this place. */
  private declaredBy({at}: Repeat): Meanings {
    const {builder, names} = this;
    const aliases = [...names.aliases].filter(([, {madeAt}]) => madeAt === at);
    const constants = [...this.constants]
      .filter(([local, madeAt]) => madeAt === at && builder.find(builder.body.locals[local]!.name) === local)
      .map(([local]) => builder.body.locals[local]!.name);
    return [
      ...aliases.map(([name, {type}]): [string, TypeRef] => [name, type]),
      ...constants.map((name): [string, TypeRef] => [name, names.variableOf(name)!]),
    ];
  }

  /** Reads with the macro's names standing for no one type or value. */
  private withOpenNames<T>(repeat: Repeat, names: Meanings, read: () => T): T {
    const {builder} = this;
    const {aliases} = this.names;
    const hidden = [...aliases].filter(([, {madeAt}]) => madeAt === repeat.at);
    const result = builder.scoped(() => {
      for (const [name, meaning] of names) {
        if (meaning.kind === 'local') {
          const {type, line} = builder.body.locals[meaning.index]!;
          builder.declare({name, type, line, isDispatched: true});
        } else {
          aliases.set(name, {type: namedType(name)});
          (builder.body.openNames ??= []).push(name);
        }
      }
      return read();
    });
    for (const [name, alias] of hidden) aliases.set(name, alias);
    return result;
  }

  readFirstStatements(repeat: Repeat, read: () => void): void {
    const names = this.declaredBy(repeat);
    const block = this.withOpenNames(repeat, names, () => this.builder.addBlock(read));
    this.firstCopies.set(repeat.code, {op: 'block', index: block});
    this.builder.emit({op: 'copy', block, names});
  }

  readFirstLambda(repeat: Repeat, read: () => number): Expr {
    const names = this.declaredBy(repeat);
    const index = this.withOpenNames(repeat, names, read);
    this.firstCopies.set(repeat.code, {op: 'lambda', index});
    return {op: 'lambda', index, names};
  }

  /** A later copy, whose tokens have been emptied. */
  readStandIn(repeat: Repeat): Expr {
    const first = this.firstCopies.get(repeat.code);
    if (!first) return UNKNOWN;
    const names = this.declaredBy(repeat);
    if (first.op === 'lambda') return {op: 'lambda', index: first.index, names};
    return {
      op: 'block',
      index: this.builder.addBlock(() => this.builder.emit({op: 'copy', block: first.index, names})),
    };
  }
}
