import type {Dialect} from '../../../meaning/dialect.js';
import {append, firstIndex, highest, memoize, prefer, reachable, unique, uniqueBy} from '../../../model/collections.js';
import {DIALECTS} from '../../../libraries/index.js';
import {RECOGNISERS} from '../../../libraries/recognisers/index.js';
import {toMacro, type Macro} from './definition.js';
import {joinDirectives} from './directive-macros.js';
import {lex, type Directive} from './lexer.js';
import {isGivenByOption, preludesIn, projectWideIn, type MacroDefinition, type MacroTable} from './macro-table.js';
import {spell, type Token} from './tokens.js';
import {IS_CLUE, IS_KEYWORD} from './vocabulary.js';
import {KEYWORDS, PLAIN_SPECIFIERS, TYPE_KEYWORDS} from './words.js';

const readDefinition = memoize((definition: string) => toMacro(lex(definition).tokens));

const LIBRARY_DEFINITIONS = new Map(
  RECOGNISERS.flatMap(({macros = {}}) =>
    Object.entries(macros).map(([head, body]) => [head.split('(')[0]!, `${head} ${body}`] as const),
  ),
);

/** A macro of a known library. It is portable, so the `__device__` behind `KOKKOS_LAMBDA` is no clue that a file is CUDA. */
const libraryMacro = memoize((name: string): Macro => {
  const macro = readDefinition(LIBRARY_DEFINITIONS.get(name)!)!;
  return {...macro, isOfLibrary: true, body: macro.body.map((token) => ({...token, traits: token.traits & ~IS_CLUE}))};
});

/** The dialects' qualifiers and attributes that can be no ordinary name, such as `__device__`. */
const GPU_WORDS = new Set(
  DIALECTS.flatMap(({qualifiers, attributes}) => Object.keys({...qualifiers, ...attributes})).filter((word) =>
    word.startsWith('__'),
  ),
);

/** The libraries' macros that stand for `__device__` or `__global__`, such as `KOKKOS_LAMBDA`. */
const LIBRARY_GPU_WORDS = new Set(
  [...LIBRARY_DEFINITIONS].filter(([, definition]) => /__(device|global)__/.test(definition)).map(([name]) => name),
);

const RESERVED_WORDS = new Set([...GPU_WORDS, ...KEYWORDS, ...PLAIN_SPECIFIERS, 'static_assert']);
const RESERVED_PATTERNS = unique(DIALECTS.flatMap(({reserved}) => reserved ?? []));

/** `#define __device__` and `#define cudaMalloc hipMalloc` port code to another platform. The code means the originals. */
export function isReserved(name: string, {isShading}: Dialect): boolean {
  // A shader has no `assert` but its own.
  return RESERVED_WORDS.has(name) || (!isShading && RESERVED_PATTERNS.some((pattern) => pattern.test(name)));
}

/**
 * Whether it launches with variables that another macro declares: `#define LAUNCH(k) k<<<__blocks, __threads>>>()`.
 * That macro may have rivals too, and the one that is chosen may not declare them.
 */
function launchesByLocals({body, params = []}: Macro): boolean {
  const grid = body[body.findIndex(({text}) => text === '<<<') + 1];
  return body.some(({text}) => text === '<<<') && !!grid?.text.startsWith('_') && !params.includes(grid.text);
}

/** Of rival definitions, the one that a GPU compiler would see is the one to document. */
function gpuWeight({body}: Macro): number {
  return (
    body.filter(({text}) => GPU_WORDS.has(text) || text === '<<<' || text === 'namespace').length * 2 +
    Math.min(body.length, 1)
  );
}

/** The first, or a rival that only adds to it. Of `#define TERMS(x, y) x` and `#define TERMS(x, y) x y`, the second drops no argument. */
function fullestOf(rivals: Macro[]): Macro {
  const {params, body: start} = rivals[0]!;
  const fuller = rivals.filter(({body}) => params && start.every(({text}, i) => text === body[i]?.text));
  return highest(fuller, ({body}) => body.filter(({text}) => params!.includes(text)).length)[0] ?? rivals[0]!;
}

/** `#define INPUT frame.depth`. The `cudaSuccess` and `hipSuccess` of a port are one thing under two names. */
function namesVariable({params, body}: Macro): boolean {
  return !params && /^(?!cuda|hip|musa)[a-z_]\w*((\.|->)\w+)*$/.test(spell(body)) && !(body[0]!.traits & IS_KEYWORD);
}

function parseAll(definitions: MacroDefinition[]): Macro[] {
  return definitions.flatMap(([, definition]) => readDefinition(definition) ?? []);
}

/** The macros in force at each place of one file. */
export class MacroScope {
  /** The file's own `#define`s and `#undef`s of each name, in order. An `#undef` has no `macro`. */
  private readonly own = new Map<string, {at: number; macro?: Macro; inForce?: Macro}[]>();
  private readonly constants = new Map<Macro, boolean>();
  private readonly foreign = memoize((name: string) => this.findForeign(name));

  constructor(
    directives: Directive[],
    private readonly table: MacroTable,
    /** The files that it includes, those that are included before it, those that include it, and all that are compiled with it. */
    private readonly visible: ReadonlySet<number>[],
    private readonly dialect: Dialect,
  ) {
    for (const {name, tokens, from} of directives) {
      if (tokens[0] && (name === 'define' || name === 'undef'))
        append(this.own, tokens[0].text, {at: from, macro: name === 'define' ? toMacro(tokens) : undefined});
    }
  }

  definedBy({name, tokens, from}: Directive): Macro | undefined {
    const history = name === 'define' && tokens.length > 0 ? this.own.get(tokens[0]!.text)! : undefined;
    return history?.[firstIndex(history, ({at}) => at >= from)]!.macro;
  }

  /** The definitions from the `macros` option, or else from the nearest files that have any. */
  private readonly visibleDefinitions = memoize((name: string): Macro[] => {
    const all = isReserved(name, this.dialect) ? [] : (this.table.get(name) ?? []);
    const [included, earlier, includers, company] = this.visible;
    const tiers = [
      all.filter(([file]) => file < 0),
      all.filter(([file]) => included?.has(file)),
      all.filter(([file, , isLate]) => earlier?.has(file) || (includers?.has(file) && !isLate)),
      // An include under an `#if` may change the order. A name in capitals is a macro's wherever it stands.
      /[a-z]/.test(name) ? [] : all.filter(([file]) => company?.has(file)),
    ];
    return parseAll(tiers.find((tier) => tier.length > 0) ?? []);
  });

  /** Whether it holds a GPU word, also through other macros: `#define EACH(n, code) run(n, [=] ON_GPU (int i) code)`. */
  private leadsToGpu(macro: Macro): boolean {
    const used = reachable([macro], ({body}) =>
      body.flatMap(({text}) => (this.table.has(text) ? this.visibleDefinitions(text) : [])),
    );
    return [...used].some(({body}) => body.some(({text}) => GPU_WORDS.has(text) || LIBRARY_GPU_WORDS.has(text)));
  }

  /** How often `SWITCH(flag, NAME, ...)` has `constexpr bool NAME =`. An alias is followed: `#define DROPOUT_SWITCH BOOL_SWITCH`. */
  private countCases(macro: Macro): number {
    const {params = [], body} = (macro.body.length === 1 && this.visibleDefinitions(macro.body[0]!.text)[0]) || macro;
    const declares = ({text}: Token, i: number): boolean =>
      params.includes(text) &&
      body[i + 1]?.text === '=' &&
      body.slice(Math.max(0, i - 3), i).some((word) => /^(constexpr|using)$/.test(word.text));
    return body.filter(declares).length;
  }

  /** The one to expand, where `#if` branches or several headers define a name differently. */
  private choose(definitions: Macro[]): Macro | undefined {
    const rivals = definitions.length < 2 ? definitions : uniqueBy(definitions, ({body}) => spell(body));
    if (rivals.length < 2) return rivals[0];
    // A build flag may cut a dispatch macro down to one case. The one to document has them all.
    const [widest, ...equals] = highest(rivals, (macro) => this.countCases(macro));
    if (equals.length === 0 && this.countCases(widest!) > 1) return widest;
    const forGpu = prefer(
      highest(
        prefer(rivals, (macro) => !launchesByLocals(macro)),
        gpuWeight,
      ),
      (macro) => this.leadsToGpu(macro),
    );
    // A CUDA file's `gpuSuccess` is `cudaSuccess`, though HIP's branch may come first.
    const isOfOwnRuntime = ({body}: Macro): boolean =>
      /^hip[A-Z]/.test(body[0]?.text ?? '') === (this.dialect.toolchain === 'hipcc');
    const chosen =
      (!forGpu.some((macro) => this.leadsToGpu(macro)) && joinDirectives(rivals)) ||
      fullestOf(prefer(forGpu, isOfOwnRuntime));
    const hasRivalLaunch = rivals.some(
      ({body}) => body.some(({text}) => text === '<<<') && !spell(chosen.body).includes(spell(body)),
    );
    const first = fullestOf(forGpu);
    const names = rivals.map(({body}) => /^([\w:]+)(\(.*\);?)?$/.exec(spell(body))?.[1]);
    return {
      ...chosen,
      isUnsure: true,
      rivals,
      hasRivalLaunch,
      rivalVariables: rivals.every(namesVariable)
        ? rivals.map(({body}) => body.map(({text}) => text).join(''))
        : undefined,
      hashedAs: chosen !== first && forGpu.includes(chosen) ? first.body[0]?.text : undefined,
      rivalCallees: names.every((name) => name !== undefined) && unique(names).length > 1 ? unique(names) : undefined,
    };
  }

  /** A project's `#define KOKKOS_LAMBDA [=]` is for builds without the library, and the library's own is the one to document. */
  private orLibrary(name: string, macro: Macro | undefined): Macro | undefined {
    if (!LIBRARY_DEFINITIONS.has(name) || isGivenByOption(this.table, name)) return macro;
    return !macro || (LIBRARY_GPU_WORDS.has(name) && !this.leadsToGpu(macro)) ? libraryMacro(name) : macro;
  }

  /** A macro that the file does not define itself: from the option, an include, a library, or else anywhere in the project. */
  private findForeign(name: string): Macro | undefined {
    if (isReserved(name, this.dialect)) return undefined;
    const known = this.orLibrary(name, this.choose(this.visibleDefinitions(name)));
    if (known) return known;
    const definitions = projectWideIn(this.table).get(name) ?? [];
    const prelude = preludesIn(this.table).find((file) => definitions.some(([own]) => own === file));
    if (prelude !== undefined) return this.choose(parseAll(definitions.filter(([file]) => file === prelude)));
    // From a file that is not included, only the likes of `#define HD __host__ __device__` are taken.
    const stray = this.choose(parseAll(definitions));
    return stray && !stray.params && stray.body.some(({text}) => GPU_WORDS.has(text) || text === 'namespace')
      ? stray
      : undefined;
  }

  mayDefine(name: string): boolean {
    return this.table.has(name) || this.own.has(name) || LIBRARY_DEFINITIONS.has(name);
  }

  find(name: string, at: number): Macro | undefined {
    const history = this.own.get(name);
    if (!history) return this.foreign(name);
    if (isReserved(name, this.dialect)) return undefined;
    const count =
      history[history.length - 1]!.at < at ? history.length : firstIndex(history, (event) => event.at >= at);
    if (count === 0 || isGivenByOption(this.table, name)) return this.foreign(name);
    const last = history[count - 1]!;
    // The definitions since the last `#undef` are rivals, since each may stand under an `#if`.
    const past = (): Macro[] =>
      history.slice(history.findLastIndex(({macro}, i) => i < count && !macro) + 1, count).map(({macro}) => macro!);
    return last.macro && (last.inForce ??= this.orLibrary(name, this.choose(past())));
  }

  /** `#define TILE (2 * WARP)` is a constant with a name that readers know, so it is left as it is. */
  isConstant(macro: Macro, at: number): boolean {
    if (macro.params) return false;
    if (macro.body.length === 1 && macro.body[0]!.kind === 'number') return true;
    if (!this.constants.has(macro)) this.constants.set(macro, this.holdsConstant(macro, at, 0));
    return this.constants.get(macro)!;
  }

  private holdsConstant({params, body}: Macro, at: number, depth: number): boolean {
    if (
      params ||
      body.length === 0 ||
      depth > 8 ||
      body.some(({text}) => text === '{' || text === '}' || text === ';' || text === '<<<')
    )
      return false;
    // `#define PAD TILE + 1` has no one value, since `2 * PAD` takes it apart.
    let parens = 0;
    const isBare = ({kind, text}: Token, i: number): boolean =>
      (parens += Number(text === '(') - Number(text === ')')) === 0 &&
      kind === 'punctuation' &&
      text !== ')' &&
      i > 0 &&
      i < body.length - 1;
    if (body.some(isBare)) return false;
    return body.every(({kind, text}) => {
      if (kind !== 'word' || TYPE_KEYWORDS.has(text) || text === 'sizeof') return true;
      const inner = this.find(text, at);
      return inner ? body.length < 64 && this.holdsConstant(inner, at, depth + 1) : /^[A-Z][A-Z_\d]*$/.test(text);
    });
  }
}
