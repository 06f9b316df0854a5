import type {Access} from '../model/types.js';
import type {Edge, Entity, Target} from './program.js';

/** A call that reaches functions of the project. */
export interface Reach extends Target {
  index: number;
  line: number;
  isLaunch: boolean;
}

/**
 * What the stages have worked out from one function's body. Each fills its own field once, and the cache keeps them, so
 * that a body is read again only if an edit bears on it.
 */
export interface Findings {
  reaches?: Reach[];
  /** Kept only for a function that launches nothing, since launches depend on other bodies. */
  edges?: Edge[];
  mayLaunch?: boolean;
  looksUpKernels?: boolean;
  describesLocals?: boolean;
  /** Its own traits, without those of its callees. */
  traits?: [trait: string, cause: {line: number; name?: string}][];
  /** These two go by the parameter, and depend on the callees' bodies too. */
  effects?: (number | null)[];
  access?: (Access | null)[];
  /** It is one of several functions that call each other. */
  isCircular?: boolean;
}

export function noFindings(): Findings {
  return {
    reaches: undefined,
    edges: undefined,
    mayLaunch: undefined,
    looksUpKernels: undefined,
    describesLocals: undefined,
    traits: undefined,
    effects: undefined,
    access: undefined,
    isCircular: undefined,
  };
}

function findReaches({body, targets}: Entity): Reach[] {
  const reaches: Reach[] = [];
  body!.calls.forEach(({line, config}, index) => {
    const {callees, isAmbiguous} = targets![index]!;
    if (callees.length > 0) reaches.push({callees, isAmbiguous, index, line, isLaunch: !!config});
  });
  return reaches;
}

export function reachesOf(fn: Entity): Reach[] {
  return fn.findings ? (fn.findings.reaches ??= findReaches(fn)) : [];
}
