import type {Param} from '../../facts/file.js';
import type {Entity} from '../../meaning/entity.js';
import {wrapList} from '../wrapping.js';

export function spellPython(
  {kind, decorators = [], head, name, params = [], tail = '', type}: Entity,
  hasTuningTable: boolean,
): string[] {
  const spell = (param: Param): string =>
    (param.text ?? param.name) +
    (param.type ? `: ${param.type.text}` : '') +
    (param.default ? `${param.type ? ' = ' : '='}${param.default}` : '');
  return [
    // The configurations have a table of their own.
    ...decorators.map(
      ({text}) => `@${hasTuningTable && text.includes('Config(') ? text.replace(/\(.*/, '(…)') : text}`,
    ),
    kind === 'function'
      ? wrapList(`${head} ${name}(`, params.map(spell), `)${type ? ` -> ${type.text}` : ''}`)
      : `${head} ${name}${tail}`,
  ];
}
