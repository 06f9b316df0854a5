/** The global variables by which a kernel gets its data: a shader's buffers, and those that a region touches. */
import {nameOfType, outlineOf} from '../facts/types.js';
import {eventsOf, type OutsideEvent, type Summary} from '../flow/summary.js';
import {withIncluded, type Entity} from '../meaning/entity.js';
import type {Gap} from '../meaning/values.js';
import {groupBy, reachable, unique} from '../model/collections.js';
import type {Access} from '../model/types.js';
import {accessesIn, mergeAccess} from './access.js';
import type {RivalMacro} from './rival-macros.js';
import {toVariableRow, type FieldRow} from './structs.js';
import {isUnderstood} from './traits.js';

/** What its qualifiers leave possible. */
function declaredAccessOf({binding, type}: Entity): Access | undefined {
  if (/\bwriteonly$/.test(binding!)) return 'write';
  const isWritable = /image|atomic_uint/.test(type?.text ?? '');
  return /\b(readonly|push_constant)\b/.test(binding!) || (!isWritable && /\buniform\b/.test(binding!))
    ? 'read'
    : undefined;
}

/** The names that a shader's code mentions, also through the macros of the files that declare its bindings. */
function namesUsedBy(reached: Summary[], bindings: Entity[]): Set<string> {
  const namesIn = ({mentions = []}: Entity): string[] => mentions.map(({name}) => name.split('.')[0]!);
  const declared = unique(bindings.map(({unit}) => unit)).flatMap(({entities}) => entities);
  // `uint count = settings.count;` at the top level runs before `main`.
  const initialised = declared.filter(({kind, init}) => kind === 'variable' && init);
  // A header may use a macro that only its includer's other headers define. That macro is not expanded in it.
  const macros = groupBy(
    declared.filter(({kind}) => kind === 'macro'),
    ({name}) => name,
  );
  const direct = [...reached.map(({scope}) => scope.fn), ...initialised].flatMap(namesIn);
  return reachable(direct, (name) => macros.get(name)?.flatMap(namesIn) ?? []);
}

/** `Out out = Out(address);` reaches a buffer by its address, where the evaluator sees a copy of a struct. */
export function findBufferReference(kernel: Entity, reached: Summary[]): Gap | undefined {
  if (!kernel.bindings) return undefined;
  const functions = reached.map(({scope}) => scope.fn);
  const names = namesUsedBy(reached, kernel.bindings);
  for (const {type} of functions.flatMap(({body}) => body!.locals))
    if (type) names.add(nameOfType(outlineOf(type).base));
  const files = withIncluded([kernel.unit]);
  const used = [...files]
    .flatMap(({entities}) => entities)
    .find((type) => type.isBufferReference && names.has(type.name));
  return (
    used && {
      reason: `what it touches through the buffer reference \`${used.name}\` was not followed`,
      within: used,
      line: used.line,
    }
  );
}

/** A header that several shaders include means each one's own buffer by a name, so these go by their names. */
function findBindings(kernel: Entity, reached: Summary[], macros: RivalMacro[]): FieldRow[] {
  const {bindings, dialect} = kernel;
  const reference = findBufferReference(kernel, reached)?.within;
  const uses = groupBy(
    reached.flatMap((summary) => accessesIn(summary).ofVariables()),
    ({variable}) => variable.name,
  );
  const named = namesUsedBy(reached, bindings!);
  // A function that is defined nowhere is a macro of the build's, and may name any of them.
  const isKnown = ({name}: OutsideEvent): boolean => !/^\w+$/.test(name) || isUnderstood(dialect)(name);
  const isWhole = reached.every(
    (summary) => eventsOf(summary, 'gap').length === 0 && eventsOf(summary, 'outside').every(isKnown),
  );
  return Array.from(
    groupBy(bindings!, ({name}) => name),
    ([name, rivals]) => {
      const [field] = rivals as [Entity];
      const {isConstant} = field;
      const seen = uses.get(name) && mergeAccess(uses.get(name)!.map(({access}) => access));
      // The definition that is not expanded may do anything else with it.
      const isInRival = macros.some(({names}) => names.some((own) => own.has(name)));
      const isNamed = uses.has(name) || named.has(name) || isInRival;
      const unseen = isNamed ? declaredAccessOf(field) : isWhole ? 'unused' : undefined;
      const access = seen && (!isInRival || seen === 'read-write') ? seen : unseen;
      // That a buffer reference is read says nothing of the data behind it.
      const isFollowed = access !== 'read' || !reference || field.type?.text !== reference.name;
      return {name, field, rivals, isPointer: !isConstant, access: isConstant || !isFollowed ? undefined : access};
    },
  );
}

/** `reached` is all the code that the kernel may run. */
export function findGlobals(kernel: Entity, reached: Summary[], macros: RivalMacro[]): FieldRow[] {
  if (kernel.bindings) return findBindings(kernel, reached, macros);
  const uses = reached
    .flatMap((summary) => accessesIn(summary).ofVariables())
    .filter(({isArray, variable}) => isArray || !variable.isConstant);
  return Array.from(
    groupBy(uses, ({variable}) => variable),
    ([field, same]) => toVariableRow(field, same),
  ).sort((a, b) => a.field.unit.index - b.field.unit.index || a.field.line - b.field.line);
}
