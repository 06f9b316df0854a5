import type {LanguageId} from '../model/types.js';

/** What pages need to know of a language. */
interface PageWords {
  /** Comments and strings, which hold no names and must not be cut, and then names in the last group. */
  pieces: RegExp;
  commentStart: RegExp;
  includedBy: string;
}

export const LANGUAGES: Record<LanguageId, PageWords> = {
  cpp: {
    pieces: /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[^])*"|(?<![\w.]|->|::)([A-Za-z_]\w*(?:::\w+)*)/g,
    commentStart: /^\//,
    includedBy: 'Included by',
  },
  python: {
    pieces:
      /#.*|("""|''')[^]*?(?:\1|$)|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'|(?<![\w.])([A-Za-z_]\w*(?:\.\w+)*)/g,
    commentStart: /^(#|"""|''')/,
    includedBy: 'Imported by',
  },
};
