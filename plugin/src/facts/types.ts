/** Questions about types. */
import type {Segment, TypeRef} from './expressions.js';

/** A type with its wrappers counted: for `const Tile<T>* const&`, the base is `Tile<T>`. */
export interface Outline {
  /** A name, a value, a function, or what is not known. */
  base: TypeRef;
  /** Those of the base, and not those of a pointer to it. */
  qualifiers: string[];
  /** Levels of `*` and `[]`. */
  pointers: number;
  /** Whether one of those levels is a `*`. */
  hasPointer: boolean;
  /** Whether the base is constant. */
  isConst: boolean;
}

const CONSTANT = new Set(['const', 'constant', '__constant']);

export function pathType(path: Segment[], text: string): TypeRef {
  return {kind: 'name', name: path.map(({name}) => name).join('::'), path, text};
}

export function namedType(name: string, args?: TypeRef[]): TypeRef {
  const path: Segment[] = name.split('::').map((part) => ({name: part}));
  if (args) path.at(-1)!.args = args;
  return {kind: 'name', name, path, text: args ? `${name}<${args.map(({text}) => text).join()}>` : name};
}

/** The name of a local's type, by the local's index: `#3`. `decltype(x)` is read as it, and an `auto` parameter is bound under it. */
export function localTypeName(index: number): string {
  return `#${index}`;
}

export function pointerTo(of: TypeRef): TypeRef {
  return {kind: 'pointer', of, text: `${of.text}*`};
}

export function outlineOf(type: TypeRef): Outline {
  const outline: Outline = {base: type, qualifiers: [], pointers: 0, hasPointer: false, isConst: false};
  for (let node = type; 'of' in node && node.kind !== 'function'; outline.base = node = node.of) {
    // Qualifiers outside a pointer or a reference are its own, as in `float* const`. An array's are those of its elements.
    if (node.kind === 'qualified') outline.qualifiers = [...outline.qualifiers, ...node.qualifiers];
    else if (node.kind !== 'array') outline.qualifiers = [];
    if (node.kind === 'pointer' || node.kind === 'array') outline.pointers++;
    if (node.kind === 'pointer') outline.hasPointer = true;
  }
  outline.isConst = outline.qualifiers.some((word) => CONSTANT.has(word));
  return outline;
}

/** The type without its outermost qualifiers. */
export function unqualified(type: TypeRef): TypeRef {
  return type.kind === 'qualified' ? unqualified(type.of) : type;
}

export function isReference(type: TypeRef | undefined): boolean {
  return type !== undefined && unqualified(type).kind === 'reference';
}

/** Whether it is a reference through which its target can be changed. */
export function isMutableReference(type: TypeRef | undefined): boolean {
  const outer = type && unqualified(type);
  return (
    outer?.kind === 'reference' &&
    !outer.isRvalue &&
    !(outer.of.kind === 'qualified' && outer.of.qualifiers.some((word) => CONSTANT.has(word)))
  );
}

export function hasPointer(type: TypeRef | undefined): boolean {
  return type !== undefined && outlineOf(type).hasPointer;
}

export function isArray(type: TypeRef | undefined): boolean {
  return type !== undefined && unqualified(type).kind === 'array';
}

/** The name without template arguments: `ns::Tile::Row`. What is no name goes by its text. */
export function nameOfType(type: TypeRef): string {
  return type.kind === 'name' ? type.name : type.text;
}

/** Whether the type is this name, behind any qualifiers, pointers and references. */
export function isBasedOn(type: TypeRef | undefined, name: string): boolean {
  return type !== undefined && nameOfType(outlineOf(type).base) === name;
}

/** Whether the type is this name, with qualifiers at most. */
export function isNamed(type: TypeRef | undefined, name: string): boolean {
  return type !== undefined && nameOfType(unqualified(type)) === name;
}

export function templateArgsIn(type: TypeRef): TypeRef[] {
  return type.kind === 'name' ? type.path.flatMap(({args}) => args ?? []) : [];
}

/** Every qualifier and qualified name in a type, those in its template arguments too. */
export function namesIn(type: TypeRef): string[] {
  switch (type.kind) {
    case 'name':
      return [nameOfType(type), ...templateArgsIn(type).flatMap(namesIn)];
    case 'qualified':
      return [...type.qualifiers, ...namesIn(type.of)];
    case 'function':
      return [type.of, ...type.params].flatMap(namesIn);
    case 'array':
      return [...namesIn(type.of), ...(type.size ? [type.size.text] : [])];
    case 'value':
      return type.words;
    case 'local':
      return [type.text];
    default:
      return 'of' in type ? namesIn(type.of) : [];
  }
}

/** A Python annotation. Only a subscript is told apart, which makes it an array: `float32[:, :]`. */
export function annotatedType(text: string): TypeRef {
  const [name] = text.split('[') as [string];
  const named = namedType(name);
  return name === text ? named : {kind: 'array', of: named, text};
}

export function withoutReference(type: TypeRef | undefined): TypeRef | undefined {
  const outer = type && unqualified(type);
  return outer?.kind === 'reference' ? outer.of : type;
}
