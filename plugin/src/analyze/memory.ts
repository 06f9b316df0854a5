import type {Entity, Program} from '../link/program.js';
import {reachable, unique} from '../model/collections.js';
import type {Evaluator} from './evaluate.js';

export interface Allocation {
  space: 'shared' | 'dynamic-shared' | 'local';
  name: string;
  /** As written: `float[TILE][TILE + 1]`. */
  type: string;
  bytes?: number;
  elementBytes?: number;
  within: Entity;
  line: number;
}

export interface Memory {
  allocations: Allocation[];
  /** The `__constant__`, `__device__` and file-level `__shared__` variables that it uses. */
  variables: Entity[];
  /** Static shared memory per block, where all of it is known. */
  sharedBytes?: number;
}

function allocationsOf(fn: Entity, program: Program, evaluator: Evaluator): Allocation[] {
  return (fn.body?.locals ?? []).flatMap(
    ({name, line, type = '', space, dims = [], isExtern, init, condition}): Allocation[] => {
      if (space === 'shared') {
        const elementBytes = evaluator.bytesOf(type.replace(/\[.*/, ''), fn);
        const bytes = dims.reduce(
          (product, dim) => product * (evaluator.numberOf(dim, fn) ?? NaN),
          elementBytes ?? NaN,
        );
        return [
          {
            space: isExtern ? 'dynamic-shared' : 'shared',
            name,
            type,
            bytes: isExtern || condition !== fn.condition ? undefined : bytes || undefined,
            elementBytes,
            within: fn,
            line,
          },
        ];
      }
      const index = init?.expr.op === 'call' ? init.expr.index : -1;
      const kind = fn.dialect.allocators?.find(([pattern]) => pattern.test(fn.targets?.[index]?.external ?? ''))?.[1];
      if (!kind) return [];
      const {args, texts, keywords = []} = fn.body!.calls[index]!;
      const [shape, element] = ['shape', 'dtype'].map((keyword, i) =>
        args[i] ? {expr: args[i], text: texts![i]!} : keywords.find(([key]) => key === keyword)?.[1],
      );
      const elementBytes = element && evaluator.bytesOf(element.text, fn);
      const isDynamic = kind === 'shared' && shape !== undefined && evaluator.numberOf(shape, fn) === 0;
      const written = `${element ? program.resolverOf(fn).plainType(element.text, fn)!.name : ''}[${isDynamic ? '' : shape?.text.replace(/^\((.*?),?\)$/, '$1')}]`;
      return [
        {
          space: isDynamic ? 'dynamic-shared' : kind,
          name,
          type: written,
          bytes: (shape && (evaluator.countOf(shape, fn) ?? NaN) * (elementBytes ?? NaN)) || undefined,
          elementBytes,
          within: fn,
          line,
        },
      ];
    },
  );
}

function calleesOf(fn: Entity, withGuesses: boolean): Entity[] {
  return (fn.targets ?? []).flatMap(({callees, isAmbiguous}) =>
    isAmbiguous && !withGuesses ? [] : callees.filter(({role}) => role !== 'kernel'),
  );
}

/** What a kernel keeps in shared, local and constant memory, with the functions that it calls. */
export function findMemory(
  kernel: Entity,
  referenced: (fn: Entity) => Entity[],
  program: Program,
  evaluator: Evaluator,
): Memory {
  const sure = reachable([kernel], (fn) => [...calleesOf(fn, false), ...referenced(fn)]);
  const possible = [...reachable(sure, (fn) => calleesOf(fn, true))];
  const allocations = [...sure].flatMap((fn) => allocationsOf(fn, program, evaluator));
  const variables = unique(
    [...sure].flatMap((fn) =>
      (fn.mentions ?? []).flatMap(([name]) =>
        program
          .resolverOf(fn)
          .lookup(name, fn)
          .filter(({space, kind}) => space && kind === 'variable'),
      ),
    ),
  );

  const shared = allocations.filter(({space}) => space === 'shared');
  const mayHideSome = (fn: Entity): boolean =>
    !fn.body ||
    !!fn.body.hasGaps ||
    (!sure.has(fn) && fn.body.locals.some(({space}) => space === 'shared')) ||
    fn.body.calls.some(({isImplicit, callee}, i) => {
      const {callees, external} = fn.targets![i]!;
      // A functor, a template's method or a library's collective may hold shared memory of its own.
      return (
        callees.length === 0 &&
        (external === undefined
          ? !isImplicit && !(callee.op === 'name' && callee.type) && callee.op !== 'local'
          : /cub::|^cooperative_groups::(reduce|\w+_scan)/.test(external))
      );
    });
  // Each instance of a template has its own copy.
  const isKnown =
    !possible.some(mayHideSome) &&
    !variables.some(({space}) => space === 'shared') &&
    shared.every(({bytes, within}) => bytes && (within === kernel || !within.templateParams));
  const total = shared.reduce((offset, {bytes = 0, elementBytes = 1}) => {
    const alignment = elementBytes % 3 === 0 ? elementBytes / 3 : Math.min(elementBytes, 16);
    return Math.ceil(offset / alignment) * alignment + bytes;
  }, 0);
  return {allocations, variables, sharedBytes: isKnown ? total : undefined};
}
