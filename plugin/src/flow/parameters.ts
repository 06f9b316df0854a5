/** What a function's parameters hold when a walk of it starts. */
import type {Param} from '../facts/file.js';
import {withoutReference} from '../facts/types.js';
import {takesAnyType, type Entity} from '../meaning/entity.js';
import {Input, STEP, type Root} from '../meaning/inputs.js';
import {toReal} from '../meaning/reals.js';
import type {DataShape} from '../meaning/scope.js';
import {addressOf, constant, listOf, make, NOT_KNOWN, operand, outside, type Operand} from '../meaning/values.js';
import {temporary} from './places.js';
import type {Walk} from './walk.js';

/** The position of the parameter that takes any number of arguments, or -1. */
export function packIn({params = []}: Entity): number {
  return params.findIndex(({isVariadic, text}) => isVariadic && !text?.startsWith('**'));
}

/** Gives a function's parameters their inputs. `count` is the number of members of its pack. */
export function bindInputs(walk: Walk, count?: number): void {
  const {scope, summary, language} = walk;
  const {fn} = scope;
  const {params = [], helpers, binds} = fn;
  const inputAt = (position: number, param: Param, isAlias: boolean): Input => {
    const {name, type, isCaptured, isVariadic} = param;
    let shape: DataShape | undefined;
    const root: Root = {
      kind: 'argument',
      position,
      name,
      takesAnyType: takesAnyType(param, fn),
      isReference: isAlias,
      shape: () => (shape ??= scope.shapeOf(isCaptured || isVariadic ? withoutReference(type) : type)),
    };
    return (summary.inputs[position] = new Input(root));
  };
  params.forEach((param, i) => {
    const input = inputAt(i, param, scope.isReference(param.type) && !param.isCaptured && !param.isVariadic);
    const isFloating = !language.isDynamic && /^(const )?(float|double)$/.test(param.type?.text ?? '');
    const value =
      scope.isReference(param.type) && !param.isVariadic
        ? param.isCaptured
          ? temporary(input)
          : addressOf(input.child(STEP.referent))
        : isFloating
          ? walk.side === 'host'
            ? toReal(input)
            : NOT_KNOWN
          : input;
    walk.state.locals[i] = operand(value);
  });
  const pack = packIn(fn);
  if (pack >= 0 && count !== undefined) {
    const param = params[pack]!;
    // In `f(Args&&... args)`, each member may be written through.
    const isAlias = walk.side === 'device' && scope.isReference(param.type);
    const members = listOf(
      Array.from({length: count}, (_, i): Operand => {
        const input = inputAt(params.length + i, param, isAlias);
        if (!isAlias) return operand(input, param.name);
        const value = input.child(STEP.referent);
        return {value, text: param.name, place: addressOf(value)};
      }),
      'pack',
    );
    walk.state.locals[pack] = operand(members);
  }
  const captured = new Map(
    params.flatMap(({name, isCaptured}, i) => (isCaptured ? [[name, summary.inputs[i]!] as const] : [])),
  );
  params.forEach(({name}, i) => {
    if (helpers?.has(name))
      walk.state.locals[i] = operand(make({kind: 'function', overloads: [helpers.get(name)!], captured}));
  });
  if (binds)
    walk.state.locals[0] = operand(
      make({
        kind: 'made',
        name: binds.macro,
        callee: outside(binds.macro),
        args: binds.args.map((text) => operand(constant(text), text)),
      }),
    );
}
