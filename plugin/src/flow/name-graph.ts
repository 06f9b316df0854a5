/** Which host functions may lead to the GPU. It goes by names, since what a name means is not known before its user is instantiated. */
import type {Call} from '../facts/body.js';
import {gpuLibraryOf} from '../libraries/gpu-calls.js';
import {isGpuLibraryCall, namesKernelsInStrings} from '../libraries/host-names.js';
import {isGeneric, markedRoleOf, type Entity} from '../meaning/entity.js';
import {append, groupBy, memoizeWeakly, reachable} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';

const namesUsedBy = memoizeWeakly(({body, mentions = [], init}: Entity): string[] => {
  const called =
    body?.calls.flatMap(({callee, isImplicit}) =>
      'name' in callee ? (isImplicit && callee.name.startsWith('operator') ? [] : callee.name) : 'operator()',
    ) ?? [];
  const names = new Set<string>();
  for (const name of [
    ...called,
    ...mentions.map((mention) => mention.name),
    ...(init?.expr.op === 'name' ? [init.expr.name] : []),
  ]) {
    names.add(shortNameOf(name));
    if (name.includes('::')) names.add(name.slice(0, name.indexOf('::')));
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

/** `template <int Bits> void gemm() { if (Bits == 8) cublasLtMatmul(...); ... }` */
function choosesLibraryCall({templateParams, body}: Entity): boolean {
  return (
    !!templateParams?.some(({isType}) => !isType) &&
    !!body?.calls.some(({callee}) => callee.op === 'name' && gpuLibraryOf(callee.name))
  );
}

export class NameGraph {
  private readonly users = new Map<string, Entity[]>();
  /** The kernels, and the templates that may lead to one or to a choice of library calls through other templates. */
  readonly leaders: Set<Entity>;
  /** All that may lead to a launch, or to a kernel's name. */
  readonly relevant: Set<Entity>;
  private readonly byName: Map<string, Entity[]>;

  constructor(entities: Entity[]) {
    const hosts = entities.filter(
      (fn) => (fn.body ?? fn.init) && markedRoleOf(fn) !== 'device' && markedRoleOf(fn) !== 'kernel',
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
    const own = this.users.get(name) ?? [];
    return name === 'operator()' && owner ? [...own, ...(this.users.get(owner.name) ?? [])] : own;
  }

  /** The kernel templates that a function may lead to. */
  kernelsBehind(fn: Entity): Entity[] {
    const reached = reachable([fn], (user) =>
      markedRoleOf(user) === 'kernel' ? [] : namesUsedBy(user).flatMap((name) => this.byName.get(name) ?? []),
    );
    return [...reached].filter((kernel) => markedRoleOf(kernel) === 'kernel' && isGeneric(kernel));
  }
}
