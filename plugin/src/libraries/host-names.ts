/** What a call in host code means, by the recognisers of the libraries. */
import type {Dialect} from '../meaning/dialect.js';
import {CPP, type LanguageTraits} from '../meaning/language-traits.js';
import type {Operand, Value} from '../meaning/values.js';
import {memoize} from '../model/collections.js';
import {effectsNamed} from './device-names.js';
import {gpuLibraryOf} from './gpu-calls.js';
import {RECOGNISERS} from './recognisers/index.js';
import type {Recogniser, Rule} from './recognisers/recogniser.js';

const recognisersOf = memoize((wanted: LanguageTraits): Recogniser[] =>
  RECOGNISERS.filter(({language = CPP}) => language === wanted),
);

/** A library's label goes with all that it runs. */
function labelled(rule: Rule, label: string | undefined): Rule {
  return (call) => {
    const outcome = rule(call);
    return label && outcome?.runs
      ? {
          ...outcome,
          library: outcome.isOnGpu ? label : undefined,
          runs: outcome.runs.map((run) => ({...run, library: label})),
        }
      : outcome;
  };
}

const rulesByName = memoize((language: LanguageTraits) =>
  [false, true].map((isOnDevice) =>
    memoize((name: string): Rule[] =>
      recognisersOf(language).flatMap(({calls = [], anywhere = [], label}) =>
        [...anywhere, ...(isOnDevice ? [] : calls)].flatMap(([pattern, rule]) =>
          pattern.test(name) ? labelled(rule, label) : [],
        ),
      ),
    ),
  ),
);

/** The rules that may know a call of this name. */
export function rulesFor(language: LanguageTraits, name: string, isOnDevice: boolean): Rule[] {
  return rulesByName(language)[Number(isOnDevice)]!(name);
}

const harmlessIn = memoize((dialect: Dialect) =>
  memoize(
    (name: string): boolean =>
      !!effectsNamed(dialect)(name) || recognisersOf(dialect.language).some(({harmless}) => harmless?.test(name)),
  ),
);

/** Whether a library function launches nothing that it is given, and changes no argument but through a pointer. */
export function isHarmlessCall(dialect: Dialect, name: string): boolean {
  return harmlessIn(dialect)(name);
}

/** The namespace of the library that has a member of this name, as `std` has `vector`. */
export const namespaceWith = memoize(
  (member: string): string | undefined =>
    RECOGNISERS.find(({namespace}) => namespace?.[1].test(member))?.namespace?.[0],
);

const BUILDERS = RECOGNISERS.flatMap(({build}) => build ?? []);

export function buildObject(...given: Parameters<(typeof BUILDERS)[number]>): Value | undefined {
  return BUILDERS.reduce((made: Value | undefined, build) => made ?? build(...given), undefined);
}

export function carriedBy(value: Value): Operand[] {
  const objects = value.kind === 'term' ? value.operands : [value];
  return objects.flatMap((object) =>
    object.kind === 'made' ? RECOGNISERS.flatMap((recogniser) => recogniser.carriedBy?.(object) ?? []) : [],
  );
}

const gpuCallsIn = memoize((language: LanguageTraits) =>
  memoize(
    (name: string): boolean =>
      !!gpuLibraryOf(name) ||
      recognisersOf(language).some(
        (recogniser) =>
          !recogniser.isGeneral && recogniser.calls?.some(([pattern]) => pattern.test(name.replace(/^::/, ''))),
      ),
  ),
);

/** Whether a call of this name, as it is written, may be one that a GPU library or a binding knows. */
export function isGpuLibraryCall(name: string, language: LanguageTraits = CPP): boolean {
  return gpuCallsIn(language)(name);
}
