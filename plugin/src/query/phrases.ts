/** The pieces that the lines of `explain` are made of. */
import type {PhrasingContent} from 'mdast';
import {inlineCode, text} from '../comments/markdown.js';

export const MOST_LISTED = 12;

export function codes(names: string[], separator: string = ', '): PhrasingContent[] {
  const shown = names
    .slice(0, MOST_LISTED)
    .flatMap((name, i) => (i > 0 ? [text(separator), inlineCode(name)] : inlineCode(name)));
  return names.length > MOST_LISTED ? [...shown, text(` and ${names.length - MOST_LISTED} more`)] : shown;
}

export const place = (at: string | undefined): PhrasingContent[] => (at ? [text(' at '), inlineCode(at)] : []);
export const when = (condition: string | undefined): PhrasingContent[] =>
  condition ? [text(' when '), inlineCode(condition)] : [];

export const spellParam = (param: string, choices: string): string =>
  `${param}${choices.startsWith('=') ? '' : ':'} ${choices}`;
