import type {Entity} from '../meaning/entity.js';
import type {Gap} from '../meaning/values.js';

/** All that bounds the evaluator's work. Each limit is the same for every function. */
export const BUDGET = {
  /** The parts of one value that are copied out of a function. */
  parts: 2000,
  /** The statements and calls that one function may take, with its lambdas and without its callees. Past that, no code is walked twice. */
  steps: 100_000,
  /** The options of the choices that one function makes to put its callees' results in its own terms. Past that, those are not known. */
  options: 500_000,
  /** The steps for a constant, with its callees. One that takes more is not known. */
  stepsForConstant: 4000,
  /** How deep calls, lambdas and blocks may nest, and how much deeper those of a constant. The stack has room for no more. */
  depth: 200,
  depthForConstant: 60,
  /** How often one wrapper may stand inside itself, around what its caller gives it. */
  wrappings: 4,
  /** How often a class template may be a part of itself, with other arguments. */
  levels: 32,
  /** The sets of template arguments that one function is walked with. */
  instances: 4096,
  /** How often one function is walked, as more is found in the fields that it reads. */
  revisions: 40,
  /** The options of the choices that all those later walks may make together. */
  optionsForRevisions: 10_000_000,
  /** The calls that the instances of one kernel may take together, to find the features of each. */
  outlines: 6000,
} as const;

export function tooManySteps(within: Entity, line: number = within.line): Gap {
  return {reason: `it takes more than ${BUDGET.steps.toLocaleString('en')} steps to follow`, within, line};
}
