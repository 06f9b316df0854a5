/** What a library that binds C++ to Python has to say. */
import type {Entity} from '../../meaning/entity.js';
import {textOf} from '../../meaning/fold.js';
import type {Input} from '../../meaning/inputs.js';
import type {Arguments, Made, Value} from '../../meaning/values.js';
import {highest} from '../../model/collections.js';
import {sharedFolders} from '../../model/ids.js';

/** A name under which Python calls into the project. */
export interface OpName {
  binding: Binding;
  /** The module or the namespace. Absent where only the build gives it. */
  home?: string;
  /** Its submodules and its class, and last its own name. */
  path: string[];
  /** The dispatch key or the device that it is registered for. */
  key?: string;
}

/** One call that registers an op, or an implementation of one. */
export interface Registration extends OpName {
  /** The name after the dot in `dim.out`, or `default`. Absent where overloads have no names. */
  overload?: string;
  schema?: string;
  docstring?: string;
  /** The arguments that may hold the function. */
  implementation: Value[];
}

/** What a binding may ask while it looks for the op behind a Python name. */
export interface OpSearch {
  /** The function that uses the name. */
  readonly from: Entity;
  /** The name ends in a method of what a call has returned. */
  readonly isOnResult?: boolean;
  /** Its own ops, and the functions that a loaded library may have, by their last names. */
  opsNamed(name: string): {entity: Entity; op: OpName}[];
  exportsNamed(name: string): Entity[];
  /** The arguments of the project's Python calls of such a name. */
  callsOf(name: RegExp): Arguments[];
  isLibrary(dotted: string): boolean;
}

export interface Binding {
  /** The macros that open a block of registrations. `holder` is the argument that is the variable to register with. */
  blocks?: {macro: RegExp; holder: number}[];
  /** Whether all that is registered under one name is one op, whichever file does it. */
  isGlobal?: boolean;
  /** The name that Python calls an op by. */
  spell(op: OpName): string;
  /** What a dotted name in Python means. Undefined if it is no name of this library's kind. */
  find(path: string[], search: OpSearch): Entity[] | undefined;
  /** The op that a decorator with this name and these literal arguments makes of a Python function. */
  decorates?(decorator: string, args: string[]): Omit<OpName, 'binding'> | undefined;
}

/** The block that a variable such as `m` stems from, through submodules, classes and chains of calls, with the names on the way. */
export function registryOf(value: Value | undefined, macro: RegExp): {block: Made; path: string[]} | Input | undefined {
  if (value?.kind === 'input') return value.isArgument ? value : undefined;
  if (value?.kind !== 'made') return undefined;
  if (macro.test(value.name)) return {block: value, path: []};
  const object = value.callee.kind === 'outside' ? value.callee.of : undefined;
  const outer = registryOf(object ?? (value.name.endsWith('class_') ? value.args[0]?.value : undefined), macro);
  const name = /(def_submodule|class_)$/.test(value.name)
    ? value.args.map((arg) => textOf(arg.value)).find(Boolean)
    : undefined;
  return name && outer && 'path' in outer ? {...outer, path: [...outer.path, name]} : outer;
}

/** `TORCH_EXTENSION_NAME` is a macro that the build defines. */
export function homeOf({args: [first]}: Made): string | undefined {
  return !first || /[A-Z]+_NAME/.test(first.text) ? undefined : (textOf(first.value) ?? first.text);
}

export function nearestTo({unit}: Entity, found: Entity[]): Entity[] {
  return highest(found, (other) => sharedFolders(other.unit.path, unit.path));
}
