/** The values that a reader gives, for parameters and for other terms that conditions test. */
import type {Scalar, Term} from '../model/plans.js';
import {impliedBy, normaliseText} from './tensors.js';

export type GivenValues = Record<string, string>;

function parse(text: string): Scalar {
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text);
  if (/^(none|null(ptr)?)$/i.test(text)) return null;
  return text && Number.isFinite(Number(text)) ? Number(text) : text.replace(/^(["'])(.*)\1$/, '$2');
}

export class Given {
  /** The names that have been asked for. */
  readonly used = new Set<string>();
  private readonly values: Map<string, [name: string, value: Term]>;
  private readonly described: Set<string>;

  constructor(values: GivenValues) {
    const written = Object.entries(values).map(([name, text]) => ({
      name,
      term: normaliseText(name),
      text: text.trim(),
    }));
    const implied = written.flatMap(({name, term, text}) =>
      impliedBy(term, text).map(([own, value]) => ({name, term: own, text: `${value}`})),
    );
    this.described = new Set(
      written.flatMap(({term}) => /^(?:len\()?([\w.′]+?)\.(shape|dtype|ndim|device|is_\w+)\b/.exec(term)?.[1] ?? []),
    );
    this.values = new Map(
      [...implied, ...written.filter(({term}) => !term.endsWith('.shape'))].map(({name, term, text}) => [
        term,
        [name, {kind: 'constant', value: parse(text), isGiven: true, numbers: /\d\./.test(text) ? 'real' : undefined}],
      ]),
    );
  }

  get isEmpty(): boolean {
    return this.values.size === 0;
  }

  valueOf(term: string): Term | undefined {
    const [name, value] = (!this.isEmpty && this.values.get(normaliseText(term))) || [];
    if (name) this.used.add(name);
    return value?.kind === 'constant' && value.value && this.describes(term) ? undefined : value;
  }

  /** Whether a value is given for a part of it, as with `bias.ndim=1`. Then it is an object, and not null. */
  describes(term: string): boolean {
    return !this.isEmpty && this.described.has(normaliseText(term));
  }
}
