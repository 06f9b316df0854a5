/** Launches that show only as a kernel's name in a string, where the dispatch itself is in code that is not read. */
import {groupBy, unique} from '../../model/collections.js';
import {markedRoleOf, type Entity, type Launch} from '../../languages/program.js';

/** A name, or a format for one, with at least one whole word: `snprintf(name, size, "scale_%s", type)`. */
const NAME = /^[A-Za-z]\w{3,}(?:%[sd]\w*)*$/;
const TAKES_NAME = /printf$|format$|function|pipeline|kernel|string$/i;

export function findLaunchesByName(functions: Entity[]): Launch[] {
  const kernels = functions.filter((fn) => fn.dialect.namingHost && markedRoleOf(fn) === 'kernel');
  return [...groupBy(kernels, ({dialect}) => dialect)].flatMap(([dialect, own]) => {
    const hosts = functions.filter(
      ({dialect: {isHost}, unit, qualified}) =>
        isHost &&
        [unit.path, qualified, ...unit.includes.map(({name}) => name)].some((text) => dialect.namingHost!.test(text)),
    );
    const named = (format: string): Entity[] => {
      const pattern = new RegExp(`^${format.replace(/(%[sd])+/g, '\\w*')}$`);
      const fitting = own.filter(({name, aliases = [name]}) => aliases.some((alias) => pattern.test(alias)));
      // `rope_%s` stands for `rope_f32`. It does not for `rope_back_f32` too, if that is a longer kernel's name.
      const stem = format.replace(/_?%.*/, '');
      const exact = fitting.filter(
        ({name}) => name.startsWith(stem) && !/_[a-z]{2,}(_|$)/.test(name.slice(stem.length).replace(/_impl$/, '')),
      );
      return exact.length > 0 ? exact : fitting;
    };
    return hosts.flatMap((from) =>
      from.body!.calls.flatMap((call) => {
        const formats = call.args.flatMap((arg) =>
          arg.op === 'literal' && typeof arg.value === 'string' && NAME.test(arg.value) ? arg.value : [],
        );
        const found = 'name' in call.callee && TAKES_NAME.test(call.callee.name) ? unique(formats.flatMap(named)) : [];
        return found.map((kernel) => ({kernel, from, call, isAmbiguous: found.length > 1 || undefined, settings: {}}));
      }),
    );
  });
}
