import type {Dialect} from '../meaning/dialect.js';
import type {LanguageId} from '../model/types.js';
import {cppLanguage} from './cpp/index.js';
import type {Language} from './language.js';
import {pythonLanguage} from './python/index.js';

const LANGUAGES: Record<LanguageId, Language> = {cpp: cppLanguage, python: pythonLanguage};

export function languageOf({language}: Dialect): Language {
  return LANGUAGES[language.id];
}
