/** When a kernel and each of its variants are launched. */
import {agreed, groupBy, unique, uniqueBy} from '../model/collections.js';
import type {Term} from '../model/plans.js';
import type {RefSymbol} from '../model/reference.js';
import {columnsOf, valuesIn, type Column} from './columns.js';
import {commonTests, connect, partsOf, spellCondition} from './logic.js';
import type {Way} from './questions.js';
import {spell} from './spelling.js';
import {findChoices, spellChoices} from './variants.js';

const MOST_CASES = 4;

/** `mode == LOCAL or mode == GLOBAL`, where each of several launches stands under one case of a `switch`. */
function casesIn(ways: Term[][]): Term[] {
  const subjectOf = (test: Term): string | undefined =>
    test.kind === 'operation' && test.operator === '==' && test.operands[1]!.kind === 'symbol'
      ? spell(test.operands[0]!)
      : undefined;
  return unique(ways[0]?.flatMap((test) => subjectOf(test) ?? []) ?? []).flatMap((subject) => {
    const tests = ways.map((own) => own.find((test) => subjectOf(test) === subject));
    const cases = tests.every((test) => test !== undefined) ? uniqueBy(tests, spell) : [];
    return cases.length > 1 && cases.length <= MOST_CASES ? connect('||', cases) : [];
  });
}

/** What holds in all these ways. */
export function commonConditionOf(ways: Way[]): string | undefined {
  const each = ways.map(({when}) => when.flatMap((test) => partsOf(test, '&&')));
  const isApart = unique(ways.map(({at}) => `${at.file} ${at.line}`)).length > 1;
  return spellCondition([...commonTests(each), ...(isApart ? casesIn(each) : [])]);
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
