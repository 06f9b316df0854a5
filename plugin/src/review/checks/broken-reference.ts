import type {Unit} from '../../link/program.js';
import type {Author} from '../../link/prose.js';
import {memoizeWeakly} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import {Lines} from '../../sources/lines.js';
import type {Finding, Rule} from './rule.js';

const linesOf = memoizeWeakly(({text}: Unit) => new Lines(text));

/** Where the name is written. The comment may be a declaration's, in another file. */
function locate(name: string, {path, line, unit, entity}: Author): Pick<Finding, 'file' | 'line'> {
  const places = entity
    ? [...(entity.declarations ?? []), entity].map(({unit: home, lines}) => ({
        home,
        at: home.text.lastIndexOf(name, linesOf(home).startOf(lines[1] + 1) - 1),
      }))
    : unit
      ? [{home: unit, at: unit.text.indexOf(name)}]
      : [];
  const found = places.find(({at}) => at >= 0);
  return found ? {file: found.home.path, line: linesOf(found.home).lineAt(found.at)} : {file: path, line};
}

/** A name in plain prose may be another library's, so it counts only as a slip for one of the project's. */
export const brokenReference: Rule = {
  name: 'broken-reference',
  severity: 'warning',
  find: ({unresolved, symbols}) =>
    unresolved.flatMap(({name, author, isExplicit}) => {
      const correction = symbols.correctionOf(name);
      if (!correction && !isExplicit) return [];
      const hint = correction ? ` Did you mean "${correction}"?` : symbols.speller.hint(shortNameOf(name));
      // A Sphinx role may lead into any library, or to a built-in.
      if (author.unit?.dialect.language === 'python' && !correction && (!hint || name.includes('.'))) return [];
      return {...locate(name, author), entity: author.entity, message: `"${name}" names nothing.${hint}`};
    }),
};
