/** What the project's functions put in fields and global variables for each other. Such a place may hold any of its stores. */
import {isSame, optionsOf} from '../meaning/choices.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {rebuild} from '../meaning/fold.js';
import {HAS, Input, isField, LONGEST_CHAIN, STEP} from '../meaning/inputs.js';
import {isObject} from '../meaning/parts.js';
import {lineageOf} from '../meaning/scope.js';
import {NOT_KNOWN, recordOf, type Value} from '../meaning/values.js';
import {append, highest, unique} from '../model/collections.js';
import {sharedFolders} from '../model/ids.js';
import {patternsOf} from './kernel-names.js';
import type {Deposit} from './summary.js';

type Key = string | Entity;

interface Entry {
  /** From the field or the variable to the value. */
  steps: string[];
  value: Value;
  unit: Unit;
  /** The classes whose field it is, where the code says. */
  owners: Entity[];
  /** It went into an object that its function has made, and so is followed with that object. */
  isLocal: boolean;
  time: number;
}

/** Whether a value is something to call, with nothing left open about which. */
function isCallable(value: Value): boolean {
  return (
    value.kind === 'function' ||
    value.kind === 'closure' ||
    (value.kind === 'handle' && patternsOf(value.name).length > 0)
  );
}

/** The parts of a value that another function could call, each with the steps to it. */
function leavesOf(value: Value, isDynamic: boolean, steps: string[] = []): [steps: string[], leaf: Value][] {
  // `CACHE[key] = Op` keeps a class of Python's.
  if (isCallable(value) || (isDynamic && value.kind === 'type' && value.type.classes)) return [[steps, value]];
  if (value.kind === 'choice') return optionsOf(value).flatMap((option) => leavesOf(option, isDynamic, steps));
  if (value.kind === 'address') return value.at ? leavesOf(value.at, isDynamic, steps) : [];
  const isNear = isDynamic && !steps.some(isField);
  // After `self.rows = self.rows.items()`, the name would grow with each walk.
  if (value.kind === 'outside' || value.kind === 'made')
    return isNear && value.name.split('.').length <= LONGEST_CHAIN ? [[steps, value]] : [];
  if (value.kind !== 'record' || !(isNear || value.has & HAS.callable) || steps.length > LONGEST_CHAIN) return [];
  const parts: [string, Value | undefined][] = [
    ...Array.from(value.fields, ([step, field]): [string, Value] => [step, field.value]),
    [STEP.element, value.rest],
  ];
  return [
    ...(isNear && isObject(value) ? [[steps, recordOf([], {type: value.type})] as [string[], Value]] : []),
    ...parts.flatMap(([step, part]) => (part ? leavesOf(part, isDynamic, [...steps, step]) : [])),
  ];
}

/** The inputs of the function that stored a value mean nothing elsewhere. */
function withoutInputs(value: Value): Value {
  return !(value.has & HAS.input) ? value : value.kind === 'input' ? NOT_KNOWN : rebuild(value, withoutInputs);
}

/** A pointer stands for what it points to, so only fields and known subscripts tell two places apart. */
function routeOf(steps: string[]): string {
  return `${steps.filter(isField)} ${steps.includes(STEP.application)}`;
}

/** For two places on one route. */
function mayBeSame(a: string[], b: string[]): boolean {
  const keysIn = (steps: string[]): string[] => steps.filter((step) => /^\[[^:\]]/.test(step));
  const [ofA, ofB] = [keysIn(a), keysIn(b)];
  return ofA.length !== ofB.length || `${ofA}` === `${ofB}`;
}

function ownersAt({site, parent, step}: Input): Entity[] {
  const {scope, object} = site ?? {};
  const owners = (object ? scope!.classesOf(object) : scope?.fn.owner && [scope.fn.owner]) ?? [];
  // In `struct { Kernel k; } compute;`, the field `k` belongs to the class around it.
  return owners.length === 0 && parent && isField(parent.step) && scope && !scope.fn.dialect.language.isDynamic
    ? ownersAt(parent).filter(({members}) => members?.some(({name}) => name === step))
    : owners;
}

/** Each field or variable on the way to an input, with the steps from there on. */
function holdersOf(input: Input): {key: Key; link: Input; steps: string[]}[] {
  const {root, chain, start} = input;
  const steps = chain.map(({step}) => step);
  const fields = chain.flatMap((link, i) =>
    isField(link.step) ? {key: link.step, link, steps: steps.slice(i + 1)} : [],
  );
  if (root.kind === 'variable') return [{key: root.variable, link: start, steps}, ...fields];
  return root.kind === 'captured' ? [{key: root.owner, link: start, steps: [root.name, ...steps]}, ...fields] : fields;
}

export class StoredValues {
  /** By the field or the variable, and then by the route from it. */
  private readonly entries = new Map<Key, Map<string, Entry[]>>();

  /** Counts the additions. */
  time = 0;

  /** Whether more is known to lie at an input than was at that time. */
  hasGrown(input: Input, since: number): boolean {
    return this.entriesFor(input).some(({time}) => time > since);
  }

  add({place, value, unit, isShared}: Deposit): void {
    const isMade = !(place instanceof Input);
    const isLocal = isMade && !isShared;
    const last = isMade ? place.steps.findLastIndex(isField) : -1;
    const holder = isMade
      ? {key: place.steps[last]!, steps: place.steps.slice(last + 1), link: undefined}
      : holdersOf(place).at(-1);
    const leaves = holder ? leavesOf(value, unit.dialect.language.isDynamic && !isLocal, holder.steps) : [];
    if (!holder || leaves.length === 0) return;
    const owners = isMade ? (place.owner?.classes ?? []) : ownersAt(holder.link!);
    const known = this.entries.get(holder.key) ?? this.entries.set(holder.key, new Map()).get(holder.key)!;
    const isListed = (steps: string[], leaf: Value): boolean =>
      !!known
        .get(routeOf(steps))
        ?.some(
          (entry) =>
            entry.isLocal <= isLocal &&
            entry.owners[0] === owners[0] &&
            `${entry.steps}` === `${steps}` &&
            isAlike(entry.value, leaf),
        );
    const added = leaves.filter(([steps, leaf]) => !isListed(steps, leaf));
    for (const [steps, leaf] of added)
      append(known, routeOf(steps), {steps, value: withoutInputs(leaf), unit, owners, isLocal, time: ++this.time});
  }

  /** The entries of one field, and not those of its namesakes in other classes and other programs. */
  private entriesAt({key, link, steps}: ReturnType<typeof holdersOf>[number]): Entry[] {
    const fitting =
      this.entries
        .get(key)
        ?.get(routeOf(steps))
        ?.filter((entry) => mayBeSame(entry.steps, steps)) ?? [];
    if (fitting.length === 0 || typeof key !== 'string') return fitting;
    const {resolver, fn} = link.site?.scope ?? {};
    const own = ownersAt(link);
    const lineOf = (classes: Entity[]): Set<Entity> => lineageOf(classes, resolver!);
    const sameLanguage = fitting.filter(({unit}) => !fn || unit.dialect.language === fn.dialect.language);
    const line = lineOf(own);
    const related =
      own.length === 0
        ? []
        : sameLanguage.filter(
            ({owners}) => owners.some((type) => line.has(type)) || own.some((type) => lineOf(owners).has(type)),
          );
    const unsure = sameLanguage.filter(({owners}) => own.length === 0 || owners.length === 0);
    // Where any object may have any field, the name alone says too little beyond its own file.
    const near = fn?.dialect.language.isDynamic
      ? unsure.filter(({unit}) => unit === fn.unit)
      : highest(unsure, ({unit}) => sharedFolders(unit.path, fn?.unit.path ?? ''));
    return [...related, ...near];
  }

  /** A field that only holds what its object's maker was given is left to that object. */
  private entriesFor(input: Input, isExact = false): Entry[] {
    let isNamed = input.root.kind === 'variable' || input.root.kind === 'captured';
    for (let link: Input | undefined = input; link && !isNamed; link = link.parent)
      isNamed = this.entries.has(link.step);
    if (!isNamed) return [];
    return holdersOf(input).flatMap((holder) => {
      const entries = this.entriesAt(holder).filter(({steps}) => !isExact || steps.length <= holder.steps.length);
      return entries.some(({isLocal}) => !isLocal) ? entries : [];
    });
  }

  /** What may lie at an input. A pointer stands for its elements, and with `isExact`, Python's `KERNELS` does not. */
  at(input: Input, isExact?: boolean): Value[] {
    return this.entriesFor(input, isExact).map(({value}) => value);
  }

  /** The subscripts of a global table of functions, if each of its entries was stored at a known one. */
  keysAt(table: Input): string[] {
    const keys = this.entriesFor(table).map(({steps}) => (steps.length === 1 ? steps[0]! : ''));
    return keys.every((step) => /^\[[^:\]]/.test(step)) ? unique(keys) : [];
  }

  /** All that any object has in that place. */
  anywhereAt(input: Input): Value[] {
    return holdersOf(input).flatMap((holder) => this.entriesAt(holder).map(({value}) => value));
  }
}

function isAlike(a: Value, b: Value): boolean {
  if (a.kind === 'closure' && b.kind === 'closure') return a.scope.fn === b.scope.fn && a.lambda === b.lambda;
  if (a.kind === 'type' && b.kind === 'type') return a.type.classes?.[0] === b.type.classes?.[0];
  if (a.kind === 'record' && b.kind === 'record') return a.type?.classes?.[0] === b.type?.classes?.[0];
  if (a.kind === 'handle' && b.kind === 'handle')
    return a.dialects === b.dialects && `${patternsOf(a.name)}` === `${patternsOf(b.name)}`;
  if (a.kind === 'function' && b.kind === 'function')
    return isSame(
      {...a, self: undefined, bound: undefined, captured: undefined},
      {...b, self: undefined, bound: undefined, captured: undefined},
    );
  return 'name' in a && 'name' in b && a.kind === b.kind && a.name === b.name;
}
