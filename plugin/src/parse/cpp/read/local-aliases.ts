import {implies, type Condition} from '../../../facts/conditions.js';
import type {Segment, TypeRef} from '../../../facts/expressions.js';
import {pathType} from '../../../facts/types.js';

const MAX_TYPE_LENGTH = 500;

/** The type aliases of one function. They are spelt out as they are met, so linking never sees them. */
export class LocalAliases {
  private readonly latest = new Map<string, {type: TypeRef; condition?: Condition}>();

  get names(): string[] {
    return [...this.latest.keys()];
  }

  has(name: string): boolean {
    return this.latest.has(name);
  }

  define(name: string, type: TypeRef, condition: Condition | undefined): void {
    this.latest.set(name, {type: this.spellOut(type, condition), condition});
  }

  /** The type with each alias replaced, in its tree and in its text. */
  spellOut(type: TypeRef, condition: Condition | undefined): TypeRef {
    if (this.latest.size === 0) return type;
    const text = type.text.replace(/(?<!::|[.\w])\w+/g, (name) => this.meaningOf(name, condition)?.text ?? name);
    return text === type.text ? type : {...this.replaceIn(type, condition), text};
  }

  /** An alias from another `#if` branch could be any type here, which is how linking reads a `decltype`. */
  private meaningOf(name: string, condition: Condition | undefined): TypeRef | undefined {
    const alias = this.latest.get(name);
    if (!alias) return undefined;
    return implies(condition, alias.condition) && alias.type.text.length < MAX_TYPE_LENGTH
      ? alias.type
      : {kind: 'decltype', text: `decltype(${name})`};
  }

  private replaceIn(type: TypeRef, condition: Condition | undefined): TypeRef {
    const inner = (part: TypeRef): TypeRef => this.spellOut(part, condition);
    if (type.kind === 'function') return {...type, of: inner(type.of), params: type.params.map(inner)};
    if ('of' in type) return {...type, of: inner(type.of)};
    if (type.kind !== 'name') return type;
    const [first, ...rest] = type.path.map(({name, args}): Segment => ({name, args: args?.map(inner)})) as [
      Segment,
      ...Segment[],
    ];
    const meaning = this.meaningOf(first.name, condition);
    if (!meaning) return {...type, path: [first, ...rest]};
    if (rest.length === 0) return meaning;
    return meaning.kind === 'name'
      ? pathType([...meaning.path, ...rest], type.text)
      : {kind: 'decltype', text: type.text};
  }
}
