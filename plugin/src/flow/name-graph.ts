/** Which host functions may lead to the GPU. It goes by names, since what a name means is not known before its user is instantiated. */
import type {Expr, TypeRef} from '../facts/expressions.js';
import {hasPointer, isArray, isReference, nameOfType, outlineOf} from '../facts/types.js';
import {gpuLibraryOf} from '../libraries/gpu-calls.js';
import {isGpuLibraryCall} from '../libraries/host-names.js';
import {namesKernelsInStrings} from '../libraries/kernel-names.js';
import {isConstructor, isGeneric, markedRoleOf, type Entity} from '../meaning/entity.js';
import {append, groupBy, memoizeWeakly, reachable} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import {isStandalone, namesGpuObject, touchesGpu} from './standalone.js';

const memberNamesOf = memoizeWeakly(({members = []}: Entity) => new Set(members.map(({name}) => name)));

/** A name that can mean only a member of a class goes by `.name`. */
const namesUsedBy = memoizeWeakly(({body, mentions = [], init, owner}: Entity): string[] => {
  const called =
    body?.calls.flatMap(({callee, isImplicit}) => {
      if (!('name' in callee)) return 'operator()';
      return isImplicit && callee.name.startsWith('operator') ? [] : (callee.op === 'member' ? '.' : '') + callee.name;
    }) ?? [];
  const names = new Set<string>();
  for (const name of [
    ...called,
    ...(body?.calls.flatMap(({rivalCallees = []}) => rivalCallees) ?? []),
    ...mentions.map((mention) => mention.name),
    ...(init?.expr.op === 'name' ? [init.expr.name] : []),
  ]) {
    if (/^(::)?std::/.test(name)) continue;
    // A method's own class hides all else of that name.
    const isMember =
      name.startsWith('.') || (owner?.kind === 'class' && name !== owner.name && memberNamesOf(owner).has(name));
    names.add((isMember ? '.' : '') + shortNameOf(name));
    if (name.indexOf('::') > 0) names.add(name.slice(0, name.indexOf('::')));
  }
  return [...names];
});

/** `template <int Bits> void gemm() { if (Bits == 8) cublasLtMatmul(...); ... }`, and a specialization with a library call of its own. */
function choosesLibraryCall({templateParams, body, owner, specializes}: Entity): boolean {
  const calls = (test: (name: string) => unknown): boolean =>
    !!body?.calls.some(({callee}) => callee.op === 'name' && test(callee.name));
  return (specializes ?? owner?.specializes)
    ? calls(isGpuLibraryCall)
    : !!templateParams?.some(({isType}) => !isType) && calls(gpuLibraryOf);
}

/** `template <class Gemm> void start() { Gemm gemm; gemm.run(); }` may be given one of a library's kernel classes. */
function runsGivenObject({templateParams = [], body}: Entity): boolean {
  const isGiven = (expr: Expr): boolean =>
    expr.op === 'local' &&
    templateParams.some(({name}) => body!.locals[expr.index]!.type?.text.replace(/^typename |::.*/g, '') === name);
  return !!body?.calls.some(({callee}) =>
    isGiven(callee.op === 'member' && callee.name === 'run' ? callee.of : callee),
  );
}

const classNameIn = (type: TypeRef): string => shortNameOf(nameOfType(outlineOf(type).base));

/** The names of the classes that a class is made of, or that an alias or a global variable stands for. */
function partsOf({kind, type, bases = [], members = [], dialect}: Entity): string[] {
  if (dialect.language.isDynamic) return [];
  const fields = members.flatMap((field) => (field.kind === 'field' && field.type) || []);
  const types =
    kind === 'class' ? [...bases, ...fields] : type && (kind === 'alias' || kind === 'variable') ? [type] : [];
  return types.filter((one) => (!hasPointer(one) || isArray(one)) && !isReference(one)).map(classNameIn);
}

export class NameGraph {
  private readonly users = new Map<string, Entity[]>();
  /** The kernels, and the templates that may lead to one or to a choice of library calls or of overloads, through other templates. */
  readonly leaders: Set<Entity>;
  /** All that may lead to a launch, or to a kernel's name. */
  readonly relevant: Set<Entity>;
  /** The names of the classes that have a relevant constructor, or a part that has one. */
  readonly launchingWhenMade: Set<string>;
  readonly mayLaunchByAssignment: boolean;
  readonly mayLaunchWhenDestroyed: boolean;
  private readonly byName: Map<string, Entity[]>;
  /** By a class's name: the classes that have it as a base or as a field, and its aliases and global variables. */
  private readonly wholes = new Map<string, Entity[]>();

  constructor(entities: Entity[]) {
    const hosts = entities.filter(
      (fn) =>
        (fn.body ?? fn.init) &&
        markedRoleOf(fn) !== 'device' &&
        markedRoleOf(fn) !== 'kernel' &&
        !isStandalone(fn.unit),
    );
    for (const fn of hosts)
      if (!fn.dialect.language.isDynamic) for (const name of namesUsedBy(fn)) append(this.users, name, fn);
    for (const type of entities) for (const part of partsOf(type)) append(this.wholes, part, type);
    const kernels = entities.filter((fn) => markedRoleOf(fn) === 'kernel');
    const onHost = (fn: Entity): Entity[] =>
      this.usersOf(fn).filter((user) => markedRoleOf(user) !== 'host-device' || touchesGpu(user));
    const runners = entities.some(namesGpuObject) ? hosts.filter(runsGivenObject) : [];
    this.relevant = reachable(
      [
        ...kernels,
        ...runners,
        ...entities.filter((alias) => alias.kind === 'alias' && namesGpuObject(alias)),
        ...hosts.filter((fn) => (markedRoleOf(fn) !== 'host-device' && touchesGpu(fn)) || namesKernelsInStrings(fn)),
      ],
      (fn) => [...onHost(fn), ...this.unaskedCallersOf(fn).filter((user) => markedRoleOf(user) === 'host')],
    );
    const choosers = this.overloadsAmong(hosts).flatMap(onHost).filter(isGeneric);
    this.leaders = reachable([...kernels, ...runners, ...hosts.filter(choosesLibraryCall), ...choosers], (fn) =>
      onHost(fn).filter(isGeneric),
    );
    const constructors = [...this.relevant].filter(isConstructor);
    this.launchingWhenMade = this.withWholes(constructors.map(({name}) => name));
    this.mayLaunchByAssignment = [...this.relevant].some(({name}) => name === 'operator=');
    this.mayLaunchWhenDestroyed = [...this.relevant].some(({name}) => name.startsWith('~'));
    this.byName = groupBy(this.leaders, ({name}) => name);
  }

  /** With `gemm(const float*)` and `gemm(const double*)`, or `gemm<float>` and `gemm<double>`, a template's arguments choose. */
  private overloadsAmong(hosts: Entity[]): Entity[] {
    const concrete = hosts.filter((fn) => fn.params && !fn.owner && (!isGeneric(fn) || fn.specializes));
    const typesOf = ({params, specializes = []}: Entity): string =>
      [...params!.map(({type}) => type?.text), ...specializes.map(({text}) => text)].join();
    return [...groupBy(concrete, ({qualified, params}) => `${qualified} ${params!.length}`).values()]
      .filter((same) => new Set(same.map(typesOf)).size > 1)
      .flatMap((same) => same.find((fn) => this.relevant.has(fn)) ?? []);
  }

  private withWholes(names: string[]): Set<string> {
    return reachable(names, (name) => this.wholes.get(name)?.map((whole) => whole.name) ?? []);
  }

  /** A constructor runs where a whole is made, a destructor where its class is named, and an operator where that is named or held. */
  private unaskedCallersOf(fn: Entity): Entity[] {
    const {name, owner, params = []} = fn;
    const withBodies = (name: string): Entity[] =>
      this.wholes.get(name)?.flatMap(({members = []}) => members.filter(({body}) => body)) ?? [];
    if (isConstructor(fn))
      return [...this.withWholes([name])].flatMap((part) => [
        ...(this.users.get(part) ?? []),
        ...withBodies(part).filter(isConstructor),
      ]);
    if (owner && name.startsWith('~')) return this.users.get(owner.name) ?? [];
    if (!/^operator(?!\()\W/.test(name)) return [];
    const classes = owner ? [owner.name] : params.flatMap(({type}) => (type ? classNameIn(type) : []));
    const mayCall = ({body}: Entity): boolean =>
      name === 'operator=' || !!body?.calls.some(({callee}) => callee.op === 'name' && callee.name === name);
    const holders = classes.flatMap((own) => [own, ...(this.wholes.get(own) ?? []).map((whole) => whole.name)]);
    return [...holders.flatMap((own) => this.users.get(own) ?? []), ...classes.flatMap(withBodies)].filter(mayCall);
  }

  /** A function object is called where its class is named. */
  usersOf({name, owner}: Entity): Entity[] {
    const own = [...(this.users.get(name) ?? []), ...((owner && this.users.get(`.${name}`)) || [])];
    return name === 'operator()' && owner ? [...own, ...(this.users.get(owner.name) ?? [])] : own;
  }

  /** The kernel templates that a function may lead to. */
  kernelsBehind(fn: Entity): Entity[] {
    const reached = reachable([fn], (user) =>
      markedRoleOf(user) === 'kernel'
        ? []
        : namesUsedBy(user).flatMap((name) => this.byName.get(shortNameOf(name)) ?? []),
    );
    return [...reached].filter((kernel) => markedRoleOf(kernel) === 'kernel' && isGeneric(kernel));
  }
}
