/** When a kernel and each of its variants are launched. */
import {agreed, groupBy, unique} from '../model/collections.js';
import type {RefSymbol} from '../model/reference.js';
import {columnsOf, valuesIn, type Column} from './columns.js';
import {commonTests, partsOf, spellCondition} from './logic.js';
import type {Way} from './questions.js';
import {findChoices, spellChoices} from './variants.js';

/** What holds in all these ways. */
export function commonConditionOf(ways: Way[]): string | undefined {
  return spellCondition(commonTests(ways.map(({when}) => when.flatMap((test) => partsOf(test, '&&')))));
}

/** Each column with its values, and with what chooses among them if all the kernel's launchers choose alike. */
export function choicesOf({kernel}: RefSymbol, ways: Way[]): (Column & {values: string[]; choices?: string})[] {
  const columns = columnsOf(kernel!);
  const known = kernel!.instances.map(({args}) => args.map(({text}) => text));
  const keys = new Set(known.map(String));
  const launchers = groupBy(
    ways.filter((way) => keys.has(`${way.arguments}`)),
    ({from}) => from,
  );
  const each = Array.from(launchers.values(), (own) =>
    findChoices(own.map(({arguments: args, when}) => ({values: valuesIn(columns, args), when}))),
  );
  const rows = known.map((args) => valuesIn(columns, args));
  return columns.map((column, i) => {
    const values = unique(rows.flatMap((row) => row[i] ?? []));
    const isDecided =
      values.length > 1 && each.every((own) => own[i]?.length === values.length && own[i].every(({when}) => when));
    return {...column, values, choices: isDecided ? agreed(each.map((own) => spellChoices(own[i]!))) : undefined};
  });
}
