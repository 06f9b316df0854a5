import {RECOGNISERS} from '../../libraries/recognisers/index.js';
import type {KernelLookup} from '../../libraries/recognisers/recogniser.js';
import type {Expr} from '../../facts/expressions.js';
import {append, groupBy, highest, memoize, prefer, unique} from '../../model/collections.js';
import {sharedFolders, shortNameOf} from '../../model/ids.js';
import {externalOf, markedRoleOf, type Entity} from '../../languages/program.js';

const LOOKUPS = RECOGNISERS.flatMap(({lookups = []}) => lookups);
const lookupNamed = memoize((external: string | undefined): KernelLookup | undefined =>
  LOOKUPS.find(({name}) => name.test(external ?? '')),
);

/** The kernels that host code asks for by a literal name: `clCreateKernel(program, "scale", 0)`. */
export class KernelLookups {
  private readonly kernels: Map<string, Entity[]>;
  private readonly stored = new Map<string, {by: Entity; found: Entity[]}[]>();

  constructor(functions: Entity[]) {
    this.kernels = groupBy(
      functions.filter((fn) => markedRoleOf(fn) === 'kernel'),
      ({name}) => name,
    );
    for (const by of functions) {
      by.body!.calls.forEach(({storedIn, args}, index) => {
        const found = this.foundBy(index, by);
        const into = found && args[lookupNamed(externalOf(by, index))!.into ?? -1];
        const name = into?.op === 'unary' && 'name' in into.of ? into.of.name : storedIn;
        if (found && name) append(this.stored, name, {by, found});
      });
    }
  }

  /** Undefined if the call is no look-up. */
  foundBy(index: number, within: Entity): Entity[] | undefined {
    const lookup = within.targets?.[index] && lookupNamed(externalOf(within, index));
    if (!lookup) return undefined;
    const {args, keywords} = within.body!.calls[index]!;
    const written: Expr | undefined =
      lookup.kernelName === 'method'
        ? {op: 'literal', type: 'string', value: shortNameOf(externalOf(within, index)!)}
        : (args[lookup.kernelName] ?? keywords?.find(([keyword]) => keyword === 'name')?.[1].expr);
    const literal = written?.op === 'local' ? within.body!.locals[written.index]!.init?.expr : written;
    const name = literal?.op === 'literal' ? String(literal.value).replace(/<.*/, '').replace(/.*::/, '') : '';
    const namesakes = this.kernels.get(name)?.filter(({dialect}) => lookup.dialects.includes(dialect)) ?? [];
    return highest(
      prefer(namesakes, ({unit}) => unit === within.unit),
      ({unit}) => sharedFolders(unit.path, within.unit.path),
    );
  }

  /** What each look-up up to a line puts in a local: `cuModuleGetFunction(&kernel, module, "scale")`. */
  filling(local: number, within: Entity, line: number): Entity[][] {
    return within.body!.calls.flatMap((call, index) => {
      const into =
        call.line <= line && within.targets?.[index]
          ? call.args[lookupNamed(externalOf(within, index))?.into ?? -1]
          : undefined;
      return into?.op === 'unary' && into.of.op === 'local' && into.of.index === local
        ? [this.foundBy(index, within)!]
        : [];
    });
  }

  /** What some function of the same program puts in the field or global variable of this name. */
  storedIn(name: string, from: Entity): Entity[] {
    const stores = prefer(
      prefer(this.stored.get(name) ?? [], ({by}) => by.unit === from.unit),
      ({by}) => by.owner === from.owner,
    );
    return unique(highest(stores, ({by}) => sharedFolders(by.unit.path, from.unit.path)).flatMap(({found}) => found));
  }
}
