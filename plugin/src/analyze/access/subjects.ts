import type {Touch} from '../../facts/body.js';
import type {TypeRef} from '../../facts/expressions.js';
import {isBasedOn, isReference, unqualified} from '../../facts/types.js';
import type {DataShape, Entity, Program} from '../../languages/program.js';
import type {Subject} from './effects.js';
import {touchesThroughAliases} from './touches.js';

/** A capture is a copy, even of a variable that is a reference. */
function copyOf(type: TypeRef | undefined): TypeRef | undefined {
  const outer = type && unqualified(type);
  return outer?.kind === 'reference' ? outer.of : type;
}

/** Whether `a(i, j)` is an element of the parameter, and not the result of calling it. */
function actsAsView(fn: Entity, index: number, {isOpen, rank}: DataShape): boolean {
  const touches = touchesThroughAliases(fn, index, ({ofView}) => !ofView);
  const applied = touches.filter(({ofView}) => ofView);
  if (applied.length === 0 || rank) return false;
  const operators = touches.flatMap(({use, ofView}) =>
    typeof use === 'object' &&
    'call' in use &&
    use.arg === -1 &&
    !ofView &&
    fn.body!.calls[use.call]!.callee.op !== 'member'
      ? fn.targets![use.call]!.callees
      : [],
  );
  if (operators.length > 0) return operators.some(({type}) => isReference(type));
  // An `Op op` whose results are only read is more likely a function.
  const isAssigned = ({use, ofView}: Touch): boolean => use === 'write' || use === 'update' || ofView === 'address';
  return !isOpen || isBasedOn(fn.params![index]!.type, 'auto') || applied.some(isAssigned);
}

/** What a function's parameters are, as far as their data goes. */
export function subjectsOf(fn: Entity, program: Program): Subject[] {
  return fn.params!.map(({type, isCaptured}, index): Subject => {
    const shape = program.resolverOf(fn).shapeOf(isCaptured ? copyOf(type) : type, fn);
    if (!shape.isView && fn.dialect.language.hasReferences && actsAsView(fn, index, shape))
      return {...shape, fn, isView: true, rank: undefined, isReference: false, isConst: false};
    return {...shape, fn, isConst: shape.isConst && !fn.body?.castsConstAway};
  });
}
