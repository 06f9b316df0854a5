import type {Guard} from '../../../facts/body.js';
import type {TypeRef} from '../../../facts/expressions.js';
import {namedType} from '../../../facts/types.js';
import type {BodyBuilder} from '../../body-builder.js';
import type {Repeat, Token} from '../preprocess/tokens.js';
import type {LocalNames} from './local-names.js';

type Fork = Extract<Guard, {copies: unknown}>;

/**
 * Reads code that a dispatch macro repeats, as `BOOL_SWITCH(flag, Causal, [&] { run<Causal>(); })` does. The first copy is
 * read with the macro's names left open, and each copy adds what those names mean there.
 */
export class Dispatches {
  private readonly forks = new Map<Token, Fork>();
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
  private declaredBy({at}: Repeat): [string, TypeRef][] {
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

  addStandIn(repeat: Repeat): void {
    this.forks.get(repeat.code)?.copies.push({guard: this.builder.guard, names: this.declaredBy(repeat)});
  }

  readFirstCopy(repeat: Repeat, read: () => void): void {
    const {builder} = this;
    const {aliases} = this.names;
    const names = this.declaredBy(repeat);
    const fork: Fork = {copies: [{guard: builder.guard, names}]};
    const hidden = [...aliases].filter(([, {madeAt}]) => madeAt === repeat.at);
    this.forks.set(repeat.code, fork);
    builder.scoped(() => {
      for (const [name, meaning] of names) {
        if (meaning.kind === 'local') {
          const {type, line} = builder.body.locals[meaning.index]!;
          builder.declare({name, type, line, isDispatched: true, isChanged: true});
        } else {
          aliases.set(name, {type: namedType(name)});
          (builder.body.openNames ??= []).push(name);
        }
      }
      builder.guarded(fork, read);
    });
    for (const [name, alias] of hidden) aliases.set(name, alias);
  }
}
