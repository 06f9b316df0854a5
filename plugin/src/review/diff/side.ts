// eslint-disable-next-line no-restricted-imports -- A saved model has its dialects' ids, and not their words.
import {dialectById} from '../../libraries/index.js';
import {append, groupBy, memoize, reachable, unique} from '../../model/collections.js';
import {splitName} from '../../model/ids.js';
import type {
  DialectId,
  Model,
  ModelInstance,
  ModelLaunch,
  ModelOccupancy,
  ModelResource,
  ModelSymbol,
} from '../../model/types.js';
import {toPlace, type Affected} from './change.js';

export type SideDialect = ReturnType<typeof dialectById>;

/** One model, indexed for comparing. */
export class Side {
  readonly symbols: Map<string, ModelSymbol>;
  readonly launches: Map<string, ModelLaunch[]>;
  readonly instances: Map<string, ModelInstance[]>;
  readonly resources: Map<string, ModelResource[]>;
  readonly occupancy: Map<string, ModelOccupancy[]>;
  readonly dialects: Map<string, DialectId>;
  private readonly members: Map<string, ModelSymbol[]>;
  /** What calls or names each symbol. */
  private readonly users = new Map<string, string[]>();

  constructor(readonly model: Model) {
    this.symbols = new Map(model.symbols.map((symbol) => [symbol.id, symbol]));
    this.launches = groupBy(model.launches, ({kernel}) => kernel);
    this.instances = groupBy(model.instances ?? [], ({kernel}) => kernel);
    this.resources = groupBy(model.resources ?? [], ({kernel}) => kernel);
    this.occupancy = groupBy(model.occupancy ?? [], ({kernel}) => kernel);
    this.dialects = new Map(model.files.map(({path, dialect}) => [path, dialect]));
    this.members = groupBy(
      model.symbols.filter(({kind}) => kind === 'field' || kind === 'enumerator'),
      ({file, name}) => `${file} ${splitName(name)[0]}`,
    );
    for (const {from, to} of model.calls) append(this.users, to, from);
    for (const {id, dependsOn = []} of model.symbols) for (const used of dependsOn) append(this.users, used, id);
  }

  dialectOf({file}: ModelSymbol): SideDialect {
    return dialectById(this.dialects.get(file) ?? 'cpp');
  }

  membersOf({file, name}: ModelSymbol): string[] {
    return this.members.get(`${file} ${name}`)?.map((member) => splitName(member.name)[1]) ?? [];
  }

  /** Each by its shortest path. A call that is ambiguous counts, since it may be this one that is called. */
  kernelsReaching(start: ModelSymbol): Affected[] {
    const paths = new Map<string, string[]>([[start.id, []]]);
    for (const [id, path] of paths) {
      const through = id === start.id ? [] : [this.symbols.get(id)?.name ?? '', ...path];
      for (const user of this.users.get(id) ?? []) if (!paths.has(user)) paths.set(user, through);
    }
    return [...paths].slice(1).flatMap(([id, through]) => {
      const symbol = this.symbols.get(id);
      return symbol?.role === 'kernel' ? {...toPlace(symbol), through: through.length > 0 ? through : undefined} : [];
    });
  }

  readonly opsLaunching = memoize((kernel: string): string[] => {
    const launchers = this.launches.get(kernel)?.flatMap(({from}) => from ?? []) ?? [];
    const callers = reachable(launchers, (id) => this.users.get(id) ?? []);
    return unique([...callers].flatMap((id) => this.symbols.get(id)?.op?.name ?? []));
  });
}
