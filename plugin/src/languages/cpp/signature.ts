import type {Param} from '../../facts/file.js';
import type {Entity} from '../../meaning/entity.js';
import {splitList} from '../../model/lists.js';
import {wrapList} from '../wrapping.js';

export function spellCpp({
  kind,
  template,
  head,
  qualifier,
  name,
  specializes,
  params = [],
  tail,
  enclosing,
  mappings,
  bindings,
}: Entity): string[] {
  const spell = (list: Param[]): string[] =>
    list.map(
      (param) =>
        (param.text ?? `${param.type?.text ?? ''} ${param.name}`.trim()) +
        (param.default ? ` = ${param.default}` : '') +
        (param.condition ? ` /* #if ${param.condition} */` : ''),
    );
  const args = specializes ? `<${specializes.map(({text}) => text).join(', ')}>` : '';
  const named = enclosing
    ? head!
    : `${head ? `${head} ` : ''}${qualifier ? `${qualifier.text}::` : ''}${bindings ? 'main' : name}${args}`;
  const after = tail ? ` ${tail}` : '';
  const captures = spell(params.filter(({isCaptured}) => isCaptured));
  return [
    ...(enclosing ? [] : (template?.split('\n') ?? [])).map((line) =>
      wrapList('template <', splitList(line.slice('template <'.length, -1)), '>'),
    ),
    kind === 'function' && !mappings
      ? wrapList(`${named}(`, spell(params.filter(({isCaptured}) => !isCaptured)), `)${after}`)
      : named + after,
    ...(captures.length > 0 ? [wrapList('captures (', captures, ')')] : []),
  ];
}
