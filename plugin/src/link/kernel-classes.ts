import type {Call} from '../facts/body.js';
import type {Expr, TypeRef} from '../facts/expressions.js';
import {outlineOf} from '../facts/types.js';
import {TOUCH} from '../flow/summary.js';
import {takesCount} from '../languages/cpp/link/overloads.js';
import {RECOGNISERS} from '../libraries/recognisers/index.js';
import type {ClassRunner} from '../libraries/recognisers/recogniser.js';
import {entitiesOf, isMarkedForGpu, markedRoleOf, type Entity} from '../meaning/entity.js';
import {STEP} from '../meaning/inputs.js';
import {highest, prefer} from '../model/collections.js';
import type {Instance, Launch, Program, Sources} from './program.js';

/** A kernel that only runs a class is a few lines long. */
const LONGEST_GENERIC_KERNEL = 30;

type MethodRunner = ClassRunner & {method: string};

/** A kernel that only runs its template parameter: `template <class Op> __global__ void entry(typename Op::Args a) { Op{}(a); }`. */
interface GenericKernel extends MethodRunner {
  kernel: Entity;
  /** The position of that parameter. */
  position: number;
}

/** What a type is called, without its qualifier: `Params` for `const typename Op::Params&`. */
function shortTypeOf(type: TypeRef | undefined): string | undefined {
  const base = type && outlineOf(type).base;
  return base?.kind === 'name' ? base.path.at(-1)!.name : undefined;
}

/** The type that an expression is declared with, or is made of. */
function writtenTypeOf(expr: Expr, fn: Entity): string | undefined {
  if (expr.op === 'unary') return writtenTypeOf(expr.of, fn);
  const maker = expr.op === 'call' ? fn.body!.calls[expr.index]!.callee : undefined;
  if (maker) return maker.op === 'name' ? maker.name : undefined;
  return expr.op === 'local' ? shortTypeOf(fn.body!.locals[expr.index]!.type) : undefined;
}

/** The method that a call makes on a template parameter, or on an object of it that the kernel makes itself. */
function methodOn(param: string, {callee, isStatement}: Call, kernel: Entity): string | undefined {
  if (!isStatement) return undefined;
  if (callee.op === 'name')
    return callee.name.startsWith(`${param}::`) ? callee.name.slice(param.length + 2) : undefined;
  const object = callee.op === 'member' ? callee.of : callee;
  const isGiven = object.op === 'local' && object.index < kernel.params!.length;
  if (isGiven || writtenTypeOf(object, kernel) !== param) return undefined;
  return callee.op === 'member' ? callee.name : 'operator()';
}

function touchesElements(kernel: Entity, {flow, scopeOf}: Sources): boolean {
  const {touches} = flow.summaryOf(scopeOf(kernel), 'device');
  return [...touches].some(
    ([{root, chain}, bits]) =>
      root.kind === 'argument' && bits & (TOUCH.read | TOUCH.written) && chain.some(({step}) => step === STEP.element),
  );
}

function toGenericKernel(kernel: Entity, project: Sources): GenericKernel | undefined {
  const {templateParams = [], lines, body} = kernel;
  if (markedRoleOf(kernel) !== 'kernel' || lines[1] - lines[0] > LONGEST_GENERIC_KERNEL) return undefined;
  // One that looks at its own index picks the data that the class works on.
  if (kernel.mentions?.some(({name}) => name.startsWith('threadIdx'))) return undefined;
  for (const [position, {name: param, isType}] of templateParams.entries()) {
    const [call, other] = isType ? body!.calls.filter((made) => methodOn(param, made, kernel)) : [];
    // It gives the class all that it is given, and so has no work of its own: it reads and writes no element.
    if (!call || other || touchesElements(kernel, project)) continue;
    if (!kernel.params!.every((_, index) => call.args.some((arg) => arg.op === 'local' && arg.index === index)))
      continue;
    // `Norm::apply(rows + blockIdx.x * 128)` is a step of a kernel that finds its own place in the data.
    if (call.args.some(({op}) => op === 'binary')) continue;
    const members = body!.locals.flatMap(({type}) => {
      const base = type && outlineOf(type).base;
      return base?.kind === 'name' && base.path[0]!.name === param ? (base.path[1]?.name ?? []) : [];
    });
    const takes = call.args.map((arg) => writtenTypeOf(arg, kernel));
    return {kernel, name: kernel.qualified, position, method: methodOn(param, call, kernel)!, takes, members};
  }
  return undefined;
}

function membersNamed(type: Entity, name: string, {resolverOf}: Sources): Entity[] {
  return resolverOf(type).membersOf({name: type.qualified, pointers: 0, classes: [type]}, name);
}

/** The kernel of a class is its `operator()`, even where a static method is called that makes an object and runs it. */
function entriesOf(type: Entity, {method, takes}: MethodRunner, project: Sources): Entity[] {
  const named = (name: string): Entity[] =>
    membersNamed(type, name, project).filter((fn) => fn.body && isMarkedForGpu(fn) && takesCount(fn, takes.length));
  if (named(method).length === 0) return [];
  return named('operator()').length > 0 ? named('operator()') : named(method);
}

/** How many of the arguments have the types that the method takes, by name. */
function likenessOf({takes}: MethodRunner, entry: Entity): number {
  return takes.filter((type, i) => type === shortTypeOf(entry.params![i]?.type)).length;
}

/** Those of a library that the project names, and does not hold. */
function libraryRunners(entities: Entity[], own: MethodRunner[]): MethodRunner[] {
  const isNamed = (name: string): boolean =>
    entities.some(({mentions}) => mentions?.some((mention) => mention.name === name));
  return RECOGNISERS.flatMap(({classRunners = []}) => classRunners)
    .filter(({name}) => !own.some((runner) => runner.name === name) && isNamed(name))
    .map((runner) => ({...runner, method: 'operator()'}));
}

export interface KernelClasses extends Pick<Program, 'classRunners' | 'genericKernels'> {
  launches: Launch[];
}

/** The classes that a generic kernel is given, with their launches, and those that have every member that it uses. */
export function findKernelClasses(project: Sources, instances: Map<Entity, Instance[]>): KernelClasses {
  const entities = entitiesOf(project.units);
  const generics = entities.flatMap((fn) => (fn.kind === 'function' && fn.body && toGenericKernel(fn, project)) || []);
  const classRunners = new Map<Entity, string>();
  const launches: Launch[] = [];
  for (const generic of generics) {
    const {kernel, position} = generic;
    for (const instance of instances.get(kernel) ?? []) {
      const type = instance.args[position]!.entity;
      for (const entry of type?.kind === 'class' ? entriesOf(type, generic, project) : []) {
        if (!classRunners.has(entry)) classRunners.set(entry, kernel.qualified);
        for (const launch of instance.launches)
          launches.push({...launch, kernel: entry, given: undefined, runner: {name: kernel.qualified}});
      }
    }
  }
  // With no member type to go by, every functor would fit.
  const demanding = [...generics, ...libraryRunners(entities, generics)].filter(({members}) => members.length > 0);
  for (const type of demanding.length > 0 ? entities.filter(({kind}) => kind === 'class') : []) {
    const fits = demanding
      .filter(({members}) => members.every((member) => membersNamed(type, member, project).length > 0))
      .flatMap((generic) => entriesOf(type, generic, project).map((entry) => ({generic, entry})))
      .filter(({generic, entry}) => likenessOf(generic, entry) > 0);
    // The project's own runners were not seen to get this class, so the library's is the likelier.
    const best = highest(fits, (fit) => likenessOf(fit.generic, fit.entry));
    for (const {generic, entry} of prefer(best, (fit) => !('kernel' in fit.generic)))
      if (!classRunners.has(entry)) classRunners.set(entry, generic.name);
  }
  return {classRunners, genericKernels: new Set(generics.map(({kernel}) => kernel)), launches};
}
