/** Which host functions may lead to the GPU. It goes by names, since what a name means is not known before its user is instantiated. */
import type {Call} from '../facts/body.js';
import {gpuLibraryOf} from '../libraries/gpu-calls.js';
import {isGpuLibraryCall} from '../libraries/host-names.js';
import {namesKernelsInStrings} from '../libraries/kernel-names.js';
import {isGeneric, markedRoleOf, type Entity, type Unit} from '../meaning/entity.js';
import {append, groupBy, memoizeWeakly, reachable} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';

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

/** Whether its own code launches, or has something to do with a library that does. */
function touchesGpu({body, binds}: Entity): boolean {
  const isOfLibrary = ({callee}: Call): boolean =>
    'name' in callee && isGpuLibraryCall(callee.op === 'member' ? `.${callee.name}` : callee.name);
  return (
    !!binds ||
    !!body?.lambdas?.some(({markedAs}) => markedAs) ||
    !!body?.calls.some((call) => call.config ?? isOfLibrary(call))
  );
}

/** `template <int Bits> void gemm() { if (Bits == 8) cublasLtMatmul(...); ... }`, and a specialization with a library call of its own. */
function choosesLibraryCall({templateParams, body, owner, specializes}: Entity): boolean {
  const calls = (test: (name: string) => unknown): boolean =>
    !!body?.calls.some(({callee}) => callee.op === 'name' && test(callee.name));
  return (specializes ?? owner?.specializes)
    ? calls(isGpuLibraryCall)
    : !!templateParams?.some(({isType}) => !isType) && calls(gpuLibraryOf);
}

const LEAST_LINES_OF_LIBRARY = 4000;

/**
 * A long header that includes nothing of the project's, and has no GPU code, is a copy of some library: `json.hpp`. Its
 * `get` and `add` are not the project's. It leads to the GPU only through a function that it is given.
 */
export const isStandalone = memoizeWeakly(
  ({dialect, facts, includes, entities}: Unit): boolean =>
    !!dialect.isHost &&
    !dialect.language.isDynamic &&
    facts.lineCount >= LEAST_LINES_OF_LIBRARY &&
    includes.every(({unit}) => !unit) &&
    !entities.some((fn) => fn.name === 'main' && !fn.condition) &&
    !entities.some(
      (fn) => fn.definitions?.some(({unit}) => unit !== fn.unit) || touchesGpu(fn) || namesKernelsInStrings(fn),
    ),
);

export class NameGraph {
  private readonly users = new Map<string, Entity[]>();
  /** The kernels, and the templates that may lead to one or to a choice of library calls through other templates. */
  readonly leaders: Set<Entity>;
  /** All that may lead to a launch, or to a kernel's name. */
  readonly relevant: Set<Entity>;
  private readonly byName: Map<string, Entity[]>;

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
    const kernels = entities.filter((fn) => markedRoleOf(fn) === 'kernel');
    const onHost = (fn: Entity): Entity[] =>
      this.usersOf(fn).filter((user) => markedRoleOf(user) !== 'host-device' || touchesGpu(user));
    this.leaders = reachable([...kernels, ...hosts.filter(choosesLibraryCall)], (fn) => onHost(fn).filter(isGeneric));
    this.relevant = reachable(
      [
        ...kernels,
        ...hosts.filter((fn) => (markedRoleOf(fn) !== 'host-device' && touchesGpu(fn)) || namesKernelsInStrings(fn)),
      ],
      onHost,
    );
    this.byName = groupBy(this.leaders, ({name}) => name);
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
