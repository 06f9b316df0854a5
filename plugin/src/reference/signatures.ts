import type {Param} from '../facts/file.js';
import type {Entity} from '../languages/program.js';
import {splitList} from '../model/lists.js';
import type {LanguageId} from '../model/types.js';

const LINE_WIDTH = 76;
/** Past this many parameters, several share a line. */
const MAX_STACKED = 6;

/** `opening` and the items on one line if they fit, and otherwise one below the other. */
function wrap(opening: string, items: string[], closing: string): string {
  const flat = opening + items.join(', ') + closing;
  if (flat.length <= LINE_WIDTH || items.length < 2) return flat;
  const lines: string[] = [];
  for (const item of items) {
    if (items.length > MAX_STACKED && lines.length > 0 && lines.at(-1)!.length + item.length + 6 < LINE_WIDTH)
      lines[lines.length - 1] += `, ${item}`;
    else lines.push(item);
  }
  return `${opening}\n    ${lines.join(',\n    ')}${closing}`;
}

function spellCpp({
  kind,
  template,
  head,
  qualifier,
  name,
  specializes,
  params = [],
  tail,
  enclosing,
}: Entity): string[] {
  const spell = (list: Param[]): string[] =>
    list.map(
      (param) =>
        (param.text ?? `${param.type?.text ?? ''} ${param.name}`.trim()) +
        (param.default ? ` = ${param.default}` : '') +
        (param.condition ? ` /* #if ${param.condition} */` : ''),
    );
  const args = specializes ? `<${specializes.map(({text}) => text).join(', ')}>` : '';
  const named = enclosing ? head! : `${head ? `${head} ` : ''}${qualifier ? `${qualifier.text}::` : ''}${name}${args}`;
  const after = tail ? ` ${tail}` : '';
  const captures = spell(params.filter(({isCaptured}) => isCaptured));
  return [
    ...(enclosing ? [] : (template?.split('\n') ?? [])).map((line) =>
      wrap('template <', splitList(line.slice('template <'.length, -1)), '>'),
    ),
    kind === 'function'
      ? wrap(`${named}(`, spell(params.filter(({isCaptured}) => !isCaptured)), `)${after}`)
      : named + after,
    ...(captures.length > 0 ? [wrap('captures (', captures, ')')] : []),
  ];
}

function spellPython({kind, decorators = [], head, name, params = [], tail = '', type, tuning}: Entity): string[] {
  const spell = (param: Param): string =>
    (param.text ?? param.name) +
    (param.type ? `: ${param.type.text}` : '') +
    (param.default ? `${param.type ? ' = ' : '='}${param.default}` : '');
  return [
    // The configurations have a table of their own.
    ...decorators.map(
      ({text}) => `@${tuning?.rows.length && text.includes('Config(') ? text.replace(/\(.*/, '(…)') : text}`,
    ),
    kind === 'function'
      ? wrap(`${head} ${name}(`, params.map(spell), `)${type ? ` -> ${type.text}` : ''}`)
      : `${head} ${name}${tail}`,
  ];
}

const SPELLERS: Record<LanguageId, (entity: Entity) => string[]> = {cpp: spellCpp, python: spellPython};

/** The head of a function, class or enum, as its entry shows it. */
export function spellSignature(entity: Entity): string {
  return SPELLERS[entity.dialect.language.id](entity).join('\n');
}
