import {implies, type Condition} from '../../../facts/conditions.js';
import type {Segment, TypeRef} from '../../../facts/expressions.js';
import {localTypeName, pathType} from '../../../facts/types.js';
import {unique} from '../../../model/collections.js';

const MAX_TYPE_LENGTH = 1000;
const UNQUALIFIED_WORD = /(?<!::|[.\w])\w+/g;

export interface Alias {
  type: TypeRef;
  condition?: Condition;
  /** The offset of the macro that wrote it. */
  madeAt?: number;
}

/** The type aliases and the variables of one function. Types are spelt out as they are met, so linking sees no alias. */
export class LocalNames {
  constructor(
    private readonly findVariable: (name: string) => number | undefined,
    readonly aliases: Map<string, Alias> = new Map(),
  ) {}

  has(name: string): boolean {
    return this.aliases.has(name);
  }

  define(name: string, {type, condition, madeAt}: Alias): void {
    this.aliases.set(name, {type: this.spellOut(type, condition), condition, madeAt});
  }

  /** The type with each alias replaced, in its tree and in its text. In `Tile<N>`, a variable `N` is replaced in the tree. */
  spellOut(type: TypeRef, condition: Condition | undefined, isArgument: boolean = false): TypeRef {
    const mayHaveVariables = isArgument || /<|decltype/.test(type.text);
    if (this.aliases.size === 0 && !mayHaveVariables) return type;
    const names = unique(type.text.match(UNQUALIFIED_WORD) ?? []).flatMap((name): [string, TypeRef][] => {
      const meaning = this.aliasOf(name, condition) ?? (mayHaveVariables ? this.variableOf(name) : undefined);
      return meaning ? [[name, meaning]] : [];
    });
    if (names.length === 0) return type;
    const replaced = this.replaceIn(type, new Map(names), condition);
    return {
      ...replaced,
      text: type.text.replace(UNQUALIFIED_WORD, (name) => this.aliasOf(name, condition)?.text ?? name),
      constant: type.constant ? {...type.constant, names} : replaced.constant,
      isLocal: names.some(([, {isLocal}]) => isLocal) || undefined,
    };
  }

  variableOf(name: string): TypeRef | undefined {
    const index = this.findVariable(name);
    return index === undefined ? undefined : {kind: 'local', index, text: name, isLocal: true};
  }

  /** An alias from another `#if` branch could be any type here, which is how linking reads a `decltype`. */
  private aliasOf(name: string, condition: Condition | undefined): TypeRef | undefined {
    const alias = this.aliases.get(name);
    if (!alias) return undefined;
    if (!implies(condition, alias.condition)) return {kind: 'decltype', text: `decltype(${name})`};
    // Aliases that each use the last one twice would double the type at each step.
    return alias.type.text.length < MAX_TYPE_LENGTH ? alias.type : {kind: 'decltype', text: `decltype(${name})`};
  }

  private replaceIn(type: TypeRef, names: Map<string, TypeRef>, condition: Condition | undefined): TypeRef {
    const inner = (part: TypeRef): TypeRef => this.spellOut(part, condition);
    if (type.kind === 'function') return {...type, of: inner(type.of), params: type.params.map(inner)};
    if ('of' in type) return {...type, of: inner(type.of)};
    const variable = type.kind === 'decltype' && names.get(type.variable ?? '');
    if (variable && variable.kind === 'local')
      return pathType([{name: localTypeName(variable.index)}, ...(type.path ?? [])], type.text);
    if (type.kind !== 'name') return type;
    const [first, ...rest] = type.path.map(({name, args}): Segment => ({
      name,
      args: args?.map((arg) => this.spellOut(arg, condition, true)),
    })) as [Segment, ...Segment[]];
    const meaning = names.get(first.name);
    if (!meaning || (meaning.kind === 'local' && (first.args ?? rest.length > 0)))
      return {...type, path: [first, ...rest]};
    if (rest.length === 0) return meaning;
    return meaning.kind === 'name'
      ? pathType([...meaning.path, ...rest], type.text)
      : {kind: 'decltype', text: type.text};
  }
}
