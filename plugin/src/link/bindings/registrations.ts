/** What the C++ side registers: `m.def("dim", &dim, "Dims a picture.")` and `m.impl("dim", &dim)`. */
import {bindingBlockOf} from '../../libraries/recognisers/index.js';
import type {Call} from '../../facts/body.js';
import type {Expr, TypeRef} from '../../facts/expressions.js';
import {unique} from '../../model/collections.js';
import type {Entity, Op, Resolver} from '../../languages/program.js';

/** What a variable such as `m` registers into. */
interface Home extends Pick<Op, 'kind' | 'home' | 'path'> {
  key?: string;
}

export interface Registration extends Home {
  from: Entity;
  call: Call;
  schema?: string;
  docstring?: string;
  implementations: Entity[];
  /** The calls of a lambda that implements it. */
  ownCalls: Call[];
}

const MAX_DEPTH = 8;
const REGISTERS = /^(def(_static)?|impl)$/;

function textOf(expr: Expr | undefined): string | undefined {
  return expr?.op === 'literal' && typeof expr.value === 'string' ? expr.value : undefined;
}

/** Reads one function that has been given something to register into. */
class Registrar {
  constructor(
    private readonly fn: Entity,
    private readonly given: Map<number, Home>,
    private readonly resolver: Resolver,
  ) {}

  /** Follows submodules, classes and chains of calls: `py::class_<Grid>(m, "Grid").def(...).def(...)`. */
  homeOf(expr: Expr | undefined): Home | undefined {
    const {locals, calls} = this.fn.body!;
    if (expr?.op === 'local') return this.given.get(expr.index) ?? this.homeOf(locals[expr.index]!.init?.expr);
    const call = expr?.op === 'call' ? calls[expr.index]! : undefined;
    if (!call || !('name' in call.callee)) return undefined;
    const {callee, args} = call;
    const outer = this.homeOf(callee.op === 'member' ? callee.of : args[0]);
    if (!/(def_submodule|class_)$/.test(callee.name)) return callee.op === 'member' ? outer : undefined;
    const name = args.map(textOf).find(Boolean);
    return outer && name ? {...outer, path: [...outer.path, name]} : undefined;
  }

  private named(name: string): Entity[] {
    return this.resolver.lookup(name, this.fn).filter(({kind}) => kind === 'function');
  }

  private inArguments(args: TypeRef[] = []): Entity[] {
    return args
      .map((arg) => (arg.kind === 'value' ? arg.address : arg))
      .flatMap((arg) => (arg?.kind === 'name' ? this.named(arg.name) : []));
  }

  /** The function inside any wrappers around its pointer: `as_op<&dim>`, `with_checks(&dim)`. */
  private functionsIn(expr: Expr): Entity[] {
    if (expr.op === 'name') {
      const wrapped = this.inArguments(expr.args);
      return wrapped.length > 0 ? wrapped : this.named(expr.name);
    }
    if (expr.op !== 'call') return 'of' in expr ? this.functionsIn(expr.of) : [];
    const {callee, args} = this.fn.body!.calls[expr.index]!;
    return [...args.flatMap((arg) => this.functionsIn(arg)), ...this.inArguments('args' in callee ? callee.args : [])];
  }

  read(call: Call): Registration | undefined {
    const {body, targets} = this.fn;
    const {callee, args, texts = []} = call;
    const home = callee.op === 'member' && REGISTERS.test(callee.name) ? this.homeOf(callee.of) : undefined;
    const [first, ...rest] = args;
    const written = textOf(first?.op === 'call' ? body!.calls[first.index]!.args[0] : first);
    // `ns::name.overload(Tensor x) -> Tensor`
    const name = /^\s*(?:\w+::)?(\w+)/.exec(written ?? '')?.[1];
    if (!home || !name) return undefined;
    const lambda = rest.find((arg) => arg.op === 'lambda');
    const [start, end] = lambda ? body!.lambdas![lambda.index]!.calls : [0, 0];
    const called = targets!.slice(start, end).flatMap(({callees, isAmbiguous}) => (isAmbiguous ? [] : callees));
    const signature = rest.flatMap((arg) =>
      arg.op === 'call' && /\bsig$/.test(targets![arg.index]!.external ?? '') ? body!.calls[arg.index]!.args : [],
    );
    return {
      ...home,
      path: [...home.path, name],
      key: /\b(?:DispatchKey::|(?:torch|at|c10)::k)(\w+)/.exec(texts.slice(1).join())?.[1] ?? home.key,
      from: this.fn,
      call,
      schema: (written!.includes('(') ? written : textOf(signature[0]))?.replace(/\s+/g, ' ').trim(),
      docstring: home.kind === 'module' ? rest.map(textOf).findLast(Boolean) : undefined,
      implementations: unique(
        lambda ? called.filter(({markedAs}) => markedAs !== 'kernel') : rest.flatMap((arg) => this.functionsIn(arg)),
      ),
      ownCalls: body!.calls.slice(start, end),
    };
  }
}

/** A block may pass its variable on: `register_ops(m)`. */
function registrationsIn(fn: Entity, given: Map<number, Home>, resolver: Resolver, trail: Entity[]): Registration[] {
  if (!fn.body || trail.includes(fn) || trail.length > MAX_DEPTH) return [];
  const registrar = new Registrar(fn, given, resolver);
  return fn.body.calls.flatMap((call, index) => {
    const homes = call.args.flatMap((arg, position) => {
      const home = arg.op === 'local' ? registrar.homeOf(arg) : undefined;
      return home ? [[position, home] as const] : [];
    });
    const helpers = homes.length > 0 ? fn.targets![index]!.callees : [];
    return (
      registrar.read(call) ??
      helpers.flatMap((helper) => registrationsIn(helper, new Map(homes), resolver, [...trail, fn]))
    );
  });
}

export function findRegistrations(entities: Entity[], resolver: Resolver): Registration[] {
  return entities.flatMap((block) => {
    if (!block.binds) return [];
    const {macro, args} = block.binds;
    const {kind, key} = bindingBlockOf(macro)!;
    // `TORCH_EXTENSION_NAME` is a macro that the build defines.
    const home = /[A-Z]+_NAME/.test(args[0]!) ? undefined : args[0];
    return registrationsIn(block, new Map([[0, {kind, home, path: [], key: args[key ?? -1]}]]), resolver, []);
  });
}
