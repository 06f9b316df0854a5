/** Which kernels and which instance a compiled name may stand for. */
import {append, groupBy, highest, prefer, unique} from '../model/collections.js';
import {lambdasIn, namesIn, parseDemangled, plainArgument, type Demangled} from '../model/demangled.js';
import {shortNameOf} from '../model/ids.js';
import type {ReferenceIndex} from '../model/reference-index.js';
import type {RefArgument, RefInstance, RefSymbol} from '../model/reference.js';

interface CompiledName {
  text: string;
  /** The tool leaves namespaces out, as Nsight Compute does. */
  isShortened?: boolean;
  /** Undefined where the tool does not say whose GPU it was. */
  isNvidia?: boolean;
}

const BUILT_IN = /^(const )?(unsigned )?(bool|char|short|int|long|float|double)\*?$/;
const NULL_TYPE = /\bnullptr_t$/;

function isSameArgument({text, value}: RefArgument, compiled: string): boolean {
  const plain = plainArgument(compiled).replaceAll(' ', '').replace(/\(.*/, '');
  // Nsight Compute writes `true` as 1.
  const bit = text === 'true' ? '1' : text === 'false' ? '0' : text;
  return [text, `${value}`, bit].some((own) => own.replaceAll(' ', '') === plain);
}

/** Whether `printed` is `qualified`, or that with some of its namespaces left out. */
function isShortFor(printed: string, qualified: string): boolean {
  const rest = printed.split('::');
  for (const part of qualified.split('::')) if (part === rest[0]) rest.shift();
  return rest.length === 0;
}

const ownParamsOf = ({params = []}: RefSymbol): NonNullable<RefSymbol['params']> =>
  params.filter(({isCaptured}) => !isCaptured);

export class KernelFinder {
  private readonly functions = new Map<string, RefSymbol[]>();
  private readonly functors: Map<string | undefined, RefSymbol[]>;
  private readonly lambdas: Map<string, RefSymbol[]>;

  constructor(private readonly index: ReferenceIndex) {
    const kernels = index.symbols.filter(({kernel, isDeclaration}) => kernel && !isDeclaration);
    const isLambda = ({enclosing}: RefSymbol): boolean => enclosing !== undefined;
    const named = kernels.filter((kernel) => !isLambda(kernel));
    for (const kernel of named)
      for (const name of unique([kernel.name, ...(kernel.aliases ?? [])])) append(this.functions, name, kernel);
    this.functors = groupBy(this.functions.get('operator()') ?? [], (kernel) => index.ownerOf(kernel)?.name);
    this.lambdas = groupBy(
      kernels.filter((kernel) => isLambda(kernel) && !kernel.kernel!.compiled.delegates),
      ({enclosing}) => index.symbol(enclosing!).name,
    );
  }

  /** A lambda or a class that a generic kernel is given is the kernel that its author knows. */
  find(name: CompiledName): RefSymbol[] {
    const parsed = parseDemangled(name.text);
    const found = [...this.lambdasOf(name), ...this.functorsOf(name, parsed), this.overloadsOf(name, parsed)];
    // Among namesakes, an NVIDIA GPU speaks for a dialect with no toolchain of its own, and another GPU for one that has.
    const fitsGpu = (kernel: RefSymbol): boolean => !this.index.dialectOf(kernel).toolchain === name.isNvidia;
    return prefer(found.find(({length}) => length > 0) ?? this.pythonKernelsOf(parsed), fitsGpu);
  }

  /** Those of these that the printed name fits, where `nameOf` gives their full names. */
  private named(
    printed: string,
    {isShortened}: CompiledName,
    kernels: RefSymbol[] | undefined,
    nameOf: (kernel: RefSymbol) => string,
  ): RefSymbol[] {
    return (kernels ?? []).filter((kernel) =>
      isShortened ? isShortFor(printed, nameOf(kernel)) : printed === nameOf(kernel),
    );
  }

  private lambdasOf(name: CompiledName): RefSymbol[][] {
    return lambdasIn(name.text).map(({enclosing, number, arity}) => {
      const holderOf = (kernel: RefSymbol): string => this.index.symbol(kernel.enclosing!).qualified;
      const own = this.named(enclosing, name, this.lambdas.get(shortNameOf(enclosing)), holderOf);
      const mayHaveNumber = ({kernel}: RefSymbol): boolean => {
        const [least, greatest] = kernel!.compiled.lambdaNumbers ?? [1, Infinity];
        return least <= number && number <= greatest;
      };
      return [...groupBy(own, (kernel) => kernel.enclosing).values()].flatMap((siblings) =>
        prefer(
          prefer(siblings, (kernel) => ownParamsOf(kernel).length === arity),
          mayHaveNumber,
        ),
      );
    });
  }

  /** `Exchange (Pack)` for `launch<ParallelFor<Exchange, RangePolicy<Pack>>>`. */
  private functorsOf(name: CompiledName, {args = []}: Demangled): RefSymbol[][] {
    const given = namesIn(args.join());
    const words = new Set(given.map(shortNameOf));
    const tagOf = (kernel: RefSymbol): string | undefined =>
      [kernel.title, ...kernel.kernel!.nicknames].flatMap((title) => / \((\w+)\)$/.exec(title)?.[1] ?? [])[0];
    return given.map((printed) => {
      const own = this.named(
        printed,
        name,
        this.functors.get(shortNameOf(printed)),
        (kernel) => this.index.ownerOf(kernel)!.qualified,
      );
      const tagged = own.filter((kernel) => words.has(tagOf(kernel) ?? ''));
      return tagged.length > 0 ? tagged : prefer(own, (kernel) => !tagOf(kernel));
    });
  }

  /** The kernels of its name, whatever their parameters. */
  namesakesOf(name: CompiledName, {name: printed, args, params}: Demangled = parseDemangled(name.text)): RefSymbol[] {
    const own = this.functions.get(shortNameOf(printed))?.filter((kernel) => !this.index.dialectOf(kernel).isImported);
    const isBare = !args && !params;
    return this.named(printed, {...name, isShortened: name.isShortened || isBare}, own, (kernel) =>
      kernel.aliases?.includes(printed) ? printed : kernel.qualified,
    );
  }

  private overloadsOf(name: CompiledName, parsed: Demangled): RefSymbol[] {
    const {args, params} = parsed;
    const fitting = this.namesakesOf(name, parsed).filter((kernel) => {
      const own = ownParamsOf(kernel);
      const fitsCount =
        !params || own.length === params.length || own.some(({isVariadic, condition}) => isVariadic ?? condition);
      const hasRoom =
        !args || args.length <= (kernel.templateParams?.length || Infinity) || kernel.template?.includes('...');
      return fitsCount && hasRoom && (!(args ?? params) || !args === !kernel.kernel!.compiled.isTemplate);
    });
    const special = fitting.filter(
      (kernel) => kernel.kernel!.compiled.isSpecialization && this.instanceOf(kernel, args),
    );
    const counted = prefer(
      special.length > 0 ? special : fitting.filter(({kernel}) => !kernel!.compiled.isSpecialization),
      ({templateParams}) => templateParams?.length === args?.length,
    );
    // A type that the build chooses, such as `real_t`, may be anything. Only a built-in type that is written out can clash.
    return prefer(counted, (kernel) => !this.clashes(kernel, params)).filter((kernel, _, all) =>
      this.isLikest(kernel, all, params),
    );
  }

  /** Of overloads in one file, the one with the most types in common. Namesakes in other files may be built with other aliases. */
  private isLikest(kernel: RefSymbol, all: RefSymbol[], params: string[] = []): boolean {
    const scoreOf = (own: RefSymbol): number =>
      params.filter((param, i) => own.kernel!.compiled.paramTypes[i] === plainArgument(param)).length;
    return highest(
      all.filter(({file}) => file === kernel.file),
      scoreOf,
    ).includes(kernel);
  }

  /** Whether a parameter is written as one built-in type, and was compiled as another. */
  clashes(kernel: RefSymbol, params: string[] = []): boolean {
    const own = ownParamsOf(kernel);
    return (
      own.length === params.length &&
      params.map(plainArgument).some((compiled, i) => {
        const written = plainArgument(own[i]!.type ?? '').replace(/\s*\b__restrict(__)?$|^const (?!.*\*)/g, '');
        if (NULL_TYPE.test(written) !== NULL_TYPE.test(compiled)) return `${written}${compiled}`.includes('*');
        return BUILT_IN.test(written) && BUILT_IN.test(compiled) && written !== compiled;
      })
    );
  }

  private pythonKernelsOf({name, args, params}: Demangled): RefSymbol[] {
    const {index} = this;
    const inPython = (own: string | undefined): RefSymbol[] =>
      this.functions.get(own ?? '')?.filter((kernel) => index.dialectOf(kernel).isImported) ?? [];
    const exact = args || params ? [] : inPython(name);
    return exact.length > 0
      ? exact
      : index.reference.dialects.flatMap(({id, compiledName}) =>
          inPython(compiledName && new RegExp(compiledName).exec(name)?.[1]).filter(({dialect}) => dialect === id),
        );
  }

  /** An argument that the sources leave to the build, or to a library's header, fits any. */
  instanceOf({kernel}: RefSymbol, compiled: string[] | undefined): RefInstance | undefined {
    const fitting = kernel!.instances.filter(({args}) =>
      args.every((arg, i) => compiled?.[i] === undefined || !arg.isExact || isSameArgument(arg, compiled[i])),
    );
    const [instance, rival] = highest(
      fitting,
      ({args}) => args.filter((arg, i) => isSameArgument(arg, compiled?.[i] ?? '')).length,
    );
    return rival || !compiled || !kernel!.compiled.isTemplate ? undefined : instance;
  }
}
