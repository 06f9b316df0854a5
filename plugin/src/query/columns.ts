/** The things that tell a kernel's variants apart: its template parameters, and those of a traits class that it is given. */
import {agreed, unique} from '../model/collections.js';
import type {RefArgument, RefKernel} from '../model/reference.js';

export interface Column {
  title: string;
  /** Which of the kernel's template arguments it tells of. */
  position: number;
  /** For a parameter of a traits class: its value, by the text of the whole argument. */
  parts?: Record<string, string>;
}

const namesIn = ({parts = []}: RefArgument): string[] => parts.map(([name]) => name);

/** An argument such as `Traits<64, float>` is told by its class's parameters, if it is always that class or one with the same. */
export function partNamesOf(args: RefArgument[]): string[] {
  const isAlike =
    agreed(args.map(({symbol}) => symbol)) !== undefined || agreed(args.map((arg) => `${namesIn(arg)}`)) !== undefined;
  const names = isAlike ? unique(args.flatMap(namesIn)) : [];
  // `Int<3>` is as short as its one part, whose name says less than the kernel's own parameter.
  return names.length > 1 ? names : [];
}

/** `Traits<…>` for `Traits<64, float>`. */
export const templateOf = ({text}: RefArgument): string => `${text.split('<')[0]}<…>`;

export function partOf({parts}: RefArgument, name: string): RefArgument {
  return parts?.find(([own]) => own === name)?.[1] ?? {text: 'default'};
}

export function columnsOf({templateParams, instances}: RefKernel): Column[] {
  const count = Math.max(templateParams.length, instances[0]?.args.length ?? 0);
  return Array.from({length: count}, (_, position): Column[] => {
    const args = instances.flatMap((instance) => instance.args[position] ?? []);
    const whole = {title: templateParams[position] || `#${position + 1}`, position};
    const columnOf = (title: string, textOf: (arg: RefArgument) => string): Column => ({
      title,
      position,
      parts: Object.fromEntries(args.map((arg) => [arg.text, textOf(arg)])),
    });
    const varies = ({parts}: Column): boolean => agreed(Object.values(parts!)) === undefined;
    const own = partNamesOf(args).map((name) => columnOf(name, (arg) => partOf(arg, name).text));
    return own.some(varies) ? [columnOf(whole.title, templateOf), ...own].filter(varies) : [whole];
  }).flat();
}

/** What a launch with these template arguments has in each column. */
export function valuesIn(columns: Column[], args: string[] = []): (string | undefined)[] {
  return columns.map(({position, parts}) => (parts ? parts[args[position] ?? ''] : args[position]));
}
