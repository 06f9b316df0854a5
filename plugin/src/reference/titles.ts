/** Kernels go by the names that people use, and that a profiler shows. */
import {nameOfType, outlineOf} from '../facts/types.js';
import {titleOf, type Launch, type Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {textOf} from '../meaning/fold.js';
import {groupBy, memoizeWeakly, unique} from '../model/collections.js';
import {fileNameOf, shortNameOf} from '../model/ids.js';

export const launchesIn = memoizeWeakly(({launches}: Program): Map<Entity, Launch[]> =>
  groupBy(launches, ({kernel}) => kernel),
);

function labelsOf(kernel: Entity, program: Program): string[] {
  const launches = launchesIn(program).get(kernel) ?? [];
  return unique(launches.flatMap(({settings}) => textOf(settings.label?.value)?.trim() || []));
}

/** `Pack` in `void operator()(Pack, int i)`, where that is a class with nothing in it. */
function tagOf(fn: Entity, program: Program): string | undefined {
  const [first, second] = fn.name === 'operator()' ? fn.params! : [];
  const [tag] = (second && first?.type && program.scopeOf(fn).resolve(first.type).classes) || [];
  return tag && !tag.members && !tag.isDeclaration ? shortNameOf(nameOfType(outlineOf(first!.type!).base)) : undefined;
}

function plainTitleOf(entity: Entity, program: Program): string {
  const tag = program.roleOf(entity) === 'kernel' && !entity.enclosing ? tagOf(entity, program) : undefined;
  return tag ? `${titleOf(entity)} (${tag})` : titleOf(entity);
}

const kernelsNamed = memoizeWeakly(({functions, roleOf}: Program): Map<string, Entity[]> =>
  groupBy(
    functions.filter((fn) => roleOf(fn) === 'kernel' && fn.body),
    ({name}) => name,
  ),
);

/** Where several kernels are just called `kernel`, each goes with its namespace, its function or its file: `kernel (gemm_fp8)`. */
function homeOf(entity: Entity, program: Program): string | undefined {
  const {name, scope, owner, enclosing, unit} = entity;
  // Factories may each define a `collide`.
  const isNested = owner?.kind === 'function' && !enclosing;
  if (
    isNested &&
    kernelsNamed(program)
      .get(name)
      ?.some((other) => other.unit === unit && other.owner !== owner)
  )
    return program.roleOf(entity) === 'kernel' ? owner.name : undefined;
  const isPlain = !owner && !enclosing && /^_*(main_?)?kernel_*$/i.test(name);
  const namesakes = (isPlain && kernelsNamed(program).get(name)) || [];
  if (!namesakes.includes(entity) || namesakes.every((other) => other.unit === unit && other.scope === scope))
    return undefined;
  const isOwnScope = namesakes.every((other) => other.unit === unit || other.scope !== scope);
  return (isOwnScope && shortNameOf(scope)) || fileNameOf(unit.path).replace(/\.\w+$/, '');
}

/** Lambdas of one name in one function are numbered: `advance [2/3]`. */
export function shownTitleOf(entity: Entity, program: Program): string {
  const {enclosing, name} = entity;
  const [label, other] = name === 'operator()' && !enclosing ? labelsOf(entity, program) : [];
  const home = homeOf(entity, program);
  // Two tags of one functor may be launched under one label.
  const isShared = (): boolean =>
    !!entity.owner?.members?.some(
      (member) =>
        (member.definitions?.[0] ?? member) !== entity &&
        labelsOf(member.definitions?.[0] ?? member, program).includes(label!),
    );
  const tag = label && isShared() && tagOf(entity, program);
  const title =
    label && !other ? (tag ? `${label} (${tag})` : label) : home ? `${name} (${home})` : plainTitleOf(entity, program);
  const namesakes = (enclosing && program.gpuLambdas.get(enclosing)!.filter((lambda) => lambda.name === name)) ?? [];
  return namesakes.length > 1 ? `${title} [${namesakes.indexOf(entity) + 1}/${namesakes.length}]` : title;
}

export function nicknamesOf(kernel: Entity, program: Program): string[] {
  const holder = kernel.enclosing && titleOf(kernel.enclosing);
  const names = [
    ...labelsOf(kernel, program),
    plainTitleOf(kernel, program),
    titleOf(kernel),
    ...(holder ? [holder] : []),
  ];
  return unique(names).filter((name) => name !== shownTitleOf(kernel, program));
}
