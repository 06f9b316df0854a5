/** Which kernel and instance a compiled name stands for. */
import type {Analysis} from '../analyze/index.js';
import type {Argument, Instance, Program} from '../link/program.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {groupBy, highest, memoize, prefer, reachable, unique} from '../model/collections.js';
import {lambdasIn, parseDemangled, plainArgument, type Demangled} from '../model/demangled.js';
import {fileNameOf} from '../model/ids.js';

/** How many names two paths share at their ends. A build's folders differ from the sources'. */
function sharedEnd(a: string, b: string): number {
  const [one, other] = [a, b].map((path) => path.split(/[/\\]/).reverse()) as [string[], string[]];
  const count = one.findIndex((name, i) => name !== other[i]);
  return count < 0 ? one.length : count;
}

function isSameArgument({text, value}: Argument, compiled: string): boolean {
  return [text, `${value}`].some(
    (own) => own.replaceAll(' ', '') === plainArgument(compiled).replaceAll(' ', '').replace(/\(.*/, ''),
  );
}

export class KernelFinder {
  private readonly byName: Map<string, Entity[]>;
  private readonly byEnclosing: Map<string | undefined, Entity[]>;
  private readonly closureOf = memoize((unit: Unit) =>
    reachable([unit], ({includes}) => includes.flatMap((include) => include.unit ?? [])),
  );
  private readonly unitsNamed = memoize((source: string): Unit[] =>
    highest(
      this.program.units.filter(({path}) => sharedEnd(path, source) > 0),
      ({path}) => sharedEnd(path, source),
    ),
  );

  constructor(
    private readonly program: Program,
    private readonly analysis: Analysis,
  ) {
    const kernels = program.functions.filter(
      (fn) => program.roleOf(fn) === 'kernel' && !fn.isDeclaration && !fn.dialect.language.isDynamic,
    );
    this.byName = groupBy(
      kernels.filter(({enclosing}) => !enclosing),
      ({qualified}) => qualified,
    );
    this.byEnclosing = groupBy(kernels, ({enclosing}) => enclosing?.qualified);
  }

  /** A lambda or a class that a generic kernel is given is the kernel that its author knows. */
  find(mangled: string, demangled: string, arch: string, sources: string[]): Entity | undefined {
    const parsed = parseDemangled(demangled);
    const given = (parsed.args ?? []).map((arg) => this.byName.get(`${parseDemangled(arg).name}::operator()`) ?? []);
    for (const candidates of [...this.lambdasOf(demangled), ...given, this.overloadsOf(parsed)]) {
      const onArch = prefer(candidates, ({dialect}) => (dialect.toolchain === undefined) === arch.startsWith('sm_'));
      const [kernel, rival] = this.compiledIn(onArch, mangled, sources);
      if (kernel && !rival) return kernel;
    }
    return undefined;
  }

  /** For a log that names no file: the files that include every one of these kernels, which were compiled together. */
  sourcesHolding(kernels: Entity[]): string[] {
    const own = unique(kernels.map(({unit}) => unit));
    const units = own.length > 0 ? this.program.units : [];
    return units.filter((unit) => own.every((held) => this.closureOf(unit).has(held))).map(({path}) => path);
  }

  private lambdasOf(demangled: string): Entity[][] {
    return lambdasIn(demangled).map(({enclosing, number}) =>
      (this.byEnclosing.get(enclosing) ?? []).filter((kernel) => {
        const {lambdaFunctions, body} = kernel.enclosing!;
        if (this.analysis.delegates(kernel)) return false;
        if (this.program.gpuLambdas.get(kernel.enclosing!)!.length === 1) return true;
        // Compilers differ in whether lambdas of another signature count, so the number is trusted only where there are none.
        const siblings = lambdaFunctions!.filter((_, i) => body!.lambdas![i]!.parent === undefined).slice(0, number);
        const arityOf = ({params}: Pick<Entity, 'params'>): number =>
          params!.filter(({isCaptured}) => !isCaptured).length;
        return (
          siblings[number - 1]?.body === kernel.body && siblings.every((other) => arityOf(other) === arityOf(kernel))
        );
      }),
    );
  }

  private overloadsOf({name, args, params}: Demangled): Entity[] {
    const fitting = (this.byName.get(name) ?? []).filter(
      (kernel) =>
        !args === !kernel.templateParams &&
        (!params || kernel.params!.length === params.length || kernel.params!.some(({isVariadic}) => isVariadic)),
    );
    const special = fitting.filter((kernel) => kernel.specializes && this.instanceOf(kernel, args));
    const general = fitting.filter(({specializes}) => !specializes);
    const counted = prefer(
      special.length > 0 ? special : general,
      ({templateParams}) => templateParams?.length === args?.length,
    );
    return highest(counted, (kernel) => params?.filter((param, i) => this.takes(kernel, i, param)).length ?? 0);
  }

  private takes(kernel: Entity, position: number, compiled: string): boolean {
    const written = kernel.params![position]?.type;
    const scope = this.program.scopeOf(kernel);
    const type = written && scope.resolver.spell({...scope.resolve(written), args: undefined, scope: undefined});
    return type?.replace(/^const (?!.*\*)/, '') === plainArgument(compiled);
  }

  /** Of namesakes in several files, those in the file that was compiled. A name with internal linkage has that file in it. */
  private compiledIn(kernels: Entity[], mangled: string, sources: string[]): Entity[] {
    const inName = kernels.filter(({unit}) => mangled.includes(`_${fileNameOf(unit.path).replace(/\W/g, '_')}_`));
    const units = sources.flatMap(this.unitsNamed);
    const inSource = prefer(kernels, ({unit}) => units.some((compiled) => this.closureOf(compiled).has(unit)));
    return inName.length === 1 ? inName : inSource;
  }

  /** An argument that the sources leave to the build, or to a library's header, fits any. */
  instanceOf(kernel: Entity, compiled: string[] | undefined): Instance | undefined {
    const fitting = this.program
      .instancesOf(kernel)
      .filter(({args}) =>
        args.every((arg, i) => compiled?.[i] === undefined || !arg.isExact || isSameArgument(arg, compiled[i])),
      );
    const [instance, rival] = highest(
      fitting,
      ({args}) => args.filter((arg, i) => isSameArgument(arg, compiled?.[i] ?? '')).length,
    );
    return rival ? undefined : instance;
  }
}
