import type {Author} from '../../link/prose.js';
import {didYouMean} from '../../model/diagnostics.js';
import {shortNameOf} from '../../model/ids.js';
import type {Finding, Rule} from './rule.js';

/** Where the name is written. The comment may be a declaration's, in another file. */
function locate(name: string, {path, line, unit, entity}: Author): Pick<Finding, 'file' | 'line'> {
  const home = [...(entity?.declarations ?? []), ...(entity ? [entity] : [])].find((place) =>
    place.unit.text.includes(name),
  );
  const lines = ((home?.unit ?? unit)?.text ?? '').split('\n', home?.lines[1]);
  const found = lines[home ? 'findLastIndex' : 'findIndex']((written) => written.includes(name));
  return {file: home?.unit.path ?? path, line: found < 0 ? line : found + 1};
}

/** A name in plain prose may be another library's, so it counts only as a slip for one of the project's. */
export const brokenReference: Rule = {
  name: 'broken-reference',
  severity: 'warning',
  find: ({unresolved, symbols}) =>
    unresolved.flatMap(({name, author, isExplicit}) => {
      const correction = symbols.correctionOf(name);
      if (!correction && !isExplicit) return [];
      const hint = correction ? ` Did you mean "${correction}"?` : didYouMean(shortNameOf(name), symbols.names);
      // A Sphinx role may lead into any library, or to a built-in.
      if (author.unit?.dialect.language === 'python' && !correction && (!hint || name.includes('.'))) return [];
      return {...locate(name, author), entity: author.entity, message: `"${name}" names nothing.${hint}`};
    }),
};
