import {splitList} from '../link/cpp/type-text.js';
import type {Entity, Unit} from '../link/program.js';
import type {Param} from '../facts/file.js';
import type {PageContext} from './context.js';
import type {LinkedCode} from './props.js';

const LINE_WIDTH = 76;
/** Past this many parameters, several share a line. */
const MAX_STACKED = 6;

function spellParam({name, type, text, default: byDefault}: Param, isPython: boolean): string {
  if (isPython)
    return (text ?? name) + (type ? `: ${type}` : '') + (byDefault ? `${type ? ' = ' : '='}${byDefault}` : '');
  return (text ?? `${type ?? ''} ${name}`.trim()) + (byDefault ? ` = ${byDefault}` : '');
}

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

export function spellSignature({
  kind,
  template,
  decorators,
  head,
  qualifier,
  name,
  specializes,
  params = [],
  tail,
  type,
  dialect,
  tuning,
}: Entity): string {
  const isPython = dialect.language === 'python';
  const lead = isPython
    ? (decorators ?? []).map(
        ({text}) => `@${tuning?.rows.length && text.includes('Config(') ? text.replace(/\(.*/, '(…)') : text}`,
      )
    : (template?.split('\n') ?? []).map((line) =>
        wrap('template <', splitList(line.slice('template <'.length, -1)), '>'),
      );
  const named = `${head ? `${head} ` : ''}${qualifier ? `${qualifier}::` : ''}${name}${specializes ? `<${specializes.join(', ')}>` : ''}`;
  const captures = params.filter(({isCaptured}) => isCaptured).map((param) => spellParam(param, false));
  const after =
    isPython && kind === 'function' ? (type ? ` -> ${type}` : '') : tail ? `${isPython ? '' : ' '}${tail}` : '';
  return [
    ...lead,
    kind === 'function'
      ? wrap(
          `${named}(`,
          params.filter(({isCaptured}) => !isCaptured).map((param) => spellParam(param, isPython)),
          `)${after}`,
        )
      : named + after,
    ...(captures.length > 0 ? [wrap('captures (', captures, ')')] : []),
  ].join('\n');
}

/** Code in which the types, constants and macros that the entity mentions are links. */
export function linkCode(code: string, entity: Entity, here: Unit | undefined, context: PageContext): LinkedCode {
  const meanings = context.meanings(entity);
  const pieces: LinkedCode = [];
  let done = 0;
  for (const {0: name, index} of meanings.size > 0 ? code.matchAll(/[A-Za-z_]\w*(?:(?:::|\.)\w+)*/g) : []) {
    const meaning = meanings.get(name);
    const href =
      meaning && meaning !== entity && meaning.kind !== 'function' ? context.hrefOf(meaning, here) : undefined;
    if (!href) continue;
    pieces.push(code.slice(done, index), [name, href]);
    done = index + name.length;
  }
  return [...pieces, code.slice(done)];
}
