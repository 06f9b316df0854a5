import {shortNameOf} from '../../model/ids.js';
import type {ReferenceIndex} from '../../model/reference-index.js';
import type {RefFile, RefSymbol, RefUnresolved} from '../../model/reference.js';
import {linesOf} from '../../sources/lines.js';
import {COMMENT_STYLES} from '../languages.js';
import type {Finding, Rule} from './rule.js';

/** Where the name is written. The comment may be a declaration's, in another file. */
function locate(
  {name, path, line, file, symbol}: RefUnresolved,
  index: ReferenceIndex,
): Pick<Finding, 'file' | 'line'> {
  const search = (place: RefSymbol): [RefFile, number] => {
    const home = index.fileOf(place);
    return [home, home.text.lastIndexOf(name, linesOf(home).startOf(place.lines[1] + 1) - 1)];
  };
  const own = index.reference.files[file ?? -1];
  const places: [RefFile, number][] =
    symbol !== undefined
      ? index.symbolsAt([...(index.symbol(symbol).declarations ?? []), symbol]).map(search)
      : own
        ? [[own, own.text.indexOf(name)]]
        : [];
  const [home, offset] = places.find(([, at]) => at >= 0) ?? [];
  return home ? {file: home.path, line: linesOf(home).lineAt(offset!)} : {file: path, line};
}

/** A role may also name a literal, a parameter or another library's class: :obj:`"sum"`, :attr:`reduce`, :class:`Tensor`. */
function mayBeMisspelt(name: string, hint: string, author: RefSymbol | undefined): boolean {
  const isOtherCase = hint.toLowerCase().includes(`"${name.toLowerCase()}"`);
  // A short word is near to many names.
  return /^\w{5,}$/.test(name) && !isOtherCase && !author?.params?.some((param) => param.name === name);
}

/** A name in plain prose may be another library's, so it counts only as a slip for one of the project's. */
export const brokenReference: Rule = {
  name: 'broken-reference',
  severity: 'warning',
  find: (index) =>
    index.reference.unresolved.flatMap((unresolved) => {
      const {name, isExplicit, file, symbol} = unresolved;
      const author = index.reference.symbols[symbol ?? -1];
      const correction = index.names.correctionOf(name);
      if (!correction && !isExplicit) return [];
      const hint = correction ? ` Did you mean "${correction}"?` : index.names.speller.hint(shortNameOf(name));
      const linksOutside =
        file !== undefined && COMMENT_STYLES[index.dialectOf(index.fileOf({file})).language].linksOutside;
      if (linksOutside && !correction && !(hint && mayBeMisspelt(name, hint, author))) return [];
      return {...locate(unresolved, index), symbol: author, message: `"${name}" names nothing.${hint}`};
    }),
};
