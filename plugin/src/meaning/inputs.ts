/** What a function is given. An input stands for whatever the caller has at a place, such as `params.out[i]`. */
import type {Expr} from '../facts/expressions.js';
import type {Entity} from './entity.js';
import type {DataShape, Scope} from './scope.js';

/** Where a chain of inputs starts. */
export type Root =
  | {
      kind: 'argument';
      position: number;
      isReference: boolean;
      /** Its type is `auto` or a template parameter, so it may be a lambda or a function object. */
      takesAnyType: boolean;
      name: string;
      shape: () => DataShape;
    }
  | {kind: 'this'}
  /** A global variable that may change. */
  | {kind: 'variable'; variable: Entity}
  /** A local of the function around a nested one. */
  | {kind: 'captured'; owner: Entity; name: string};

/** The steps from a value to a part of it, beside a field's name and a known subscript such as `[2]`. */
export const STEP = {
  /** What a reference refers to, or `*p`. */
  referent: '*',
  element: '[]',
  /** `a(i, j)`: an element if `a` is a view, and else what a call returns. */
  application: '()',
  /** `a[1:n]`, which takes no axis away. */
  slice: '[:]',
} as const;

export function isField(step: string): boolean {
  return !/^[[(*]/.test(step);
}

export function subscript(key: number | string | boolean | null): string {
  return `[${JSON.stringify(key)}]`;
}

/** Where a field is named, which tells whose field it is. With no `object`, it is of the function's own class. */
export interface FieldSite {
  scope: Scope;
  object?: Expr;
}

/** What a value has in it, as bits. `local` is the address of a local variable. */
export const HAS = {input: 1, callable: 2, local: 4} as const;

/** A loop over a linked list would make the chain longer without end, so its last input stands for all that follow. */
export const LONGEST_CHAIN = 8;

/** There is one object for each place, so inputs are compared by identity. */
export class Input {
  readonly kind = 'input';
  readonly size = 1;
  readonly has = HAS.input;
  declare readonly label?: undefined;
  readonly depth: number;
  private known: Map<string, Input> | undefined;

  constructor(
    readonly root: Root,
    readonly parent?: Input,
    readonly step: string = '',
    readonly site?: FieldSite,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  child(step: string, site?: FieldSite): Input {
    if (this.depth >= LONGEST_CHAIN) return this;
    const known = (this.known ??= new Map<string, Input>());
    let child = known.get(step);
    if (!child) known.set(step, (child = new Input(this.root, this, step, site)));
    return child;
  }

  /** The inputs on the way here, without the root's own. */
  get chain(): Input[] {
    return this.parent ? [...this.parent.chain, this] : [];
  }

  get start(): Input {
    return this.parent?.start ?? this;
  }

  /** Whether a field lies on the way here: true of `params.out[i]`, and false of `rows[i]`. */
  get passesField(): boolean {
    return this.chain.some(({step}) => isField(step));
  }

  /** Whether it is a whole argument of any type, and so may be a lambda: the `f` of `void run(auto f)`. */
  get isOpenArgument(): boolean {
    return this.isArgument && this.root.kind === 'argument' && this.root.takesAnyType;
  }

  /** Whether it is all that the caller passes for one parameter. */
  get isArgument(): boolean {
    return this.root.kind === 'argument' && this.depth === Number(this.root.isReference);
  }

  /** Whether it is the `cls` of a class method, by Python's convention. */
  get isClass(): boolean {
    return this.isArgument && this.root.kind === 'argument' && this.root.name === 'cls';
  }
}
