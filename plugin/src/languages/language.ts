import type {Parser} from 'web-tree-sitter';
import type {CodeStatement} from '../facts/code.js';
import type {FileFacts, Include} from '../facts/file.js';
import type {Library} from '../libraries/libraries.js';
import type {Dialect} from '../meaning/dialect.js';
import type {Draft, Entity, Unit} from '../meaning/entity.js';
import type {Resolver} from '../meaning/scope.js';
import type {Evaluate} from '../meaning/values.js';
import type {ParseOptions} from '../model/options.js';
import type {Tuning} from '../model/types.js';
import type {IncludeSearch} from './cpp/includes/graph.js';
import type {Directives} from './cpp/preprocess/scan.js';
import type {ProjectView} from './cpp/read/file.js';

/** What a language is linked with. `units` are all the project's files, and `own` those of the language, with sources in strings. */
export interface Linking {
  units: readonly Unit[];
  own: Draft<Unit>[];
  search: IncludeSearch;
  evaluate: Evaluate;
}

/** A well-known library, or else the first part of a header's or a module's name. */
export type Provider = Library | string;

/** How a language's includes and names lead to libraries. */
export interface LibraryRules {
  providersOfInclude(include: Include): Provider[];
  /** `included` are the libraries that the file includes. */
  providerOfName(name: string, included: ReadonlySet<Provider>, dialect: Dialect): Provider | undefined;
  /** A row lists its headers. A module's name is the row's own. */
  listsIncludes: boolean;
}

/** All that the rest of warpdoc asks of one programming language. */
export interface Language {
  /** What other files need to know of a file before any is parsed: its includes and its macros. */
  scan(text: string): Directives;
  read(parser: Parser, text: string, options: ParseOptions, byPath: Dialect, project: ProjectView): FileFacts;
  /** Every token of a file, in statements. It needs no grammar, and any text can be split. */
  split(text: string): CodeStatement[];
  /** Completes its files and their entities, which no later stage changes, and returns its rules for names and types. */
  link(linking: Linking): Resolver;
  /** The lines of the head of a function, class or enum. `hasTuningTable` if its configurations are shown apart. */
  spellSignature(entity: Entity, hasTuningTable: boolean): string[];
  /** Whether a variable at a file's top level is worth an entry. */
  showsVariable(variable: Entity): boolean;
  /** A kernel's autotuning configurations. */
  tuningOf?(kernel: Entity, resolver: Resolver, evaluate: Evaluate): Tuning | undefined;
  libraries: LibraryRules;
}
