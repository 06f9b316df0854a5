/** A saved model is brought up to date once, where it is loaded. */
import type {Model} from './types.js';

/** What an older model may not have recorded, or recorded otherwise, so that a difference in it is no change. */
export type Aspect =
  /** Lambdas, functors, ops and kernels in strings, and the roles that follow from them. */
  | 'kernel kinds'
  /** The launches that go through a variable or a wrapper. */
  | 'indirect launches'
  /** A launch's `range`, `values` and `threadsPerBlock`. */
  | 'launch values'
  | 'instances'
  | 'directives'
  /** The facts of a function whose own body is the same. */
  | 'facts'
  /** The `bodyHash` of what is no function. */
  | 'value hashes';

export type LoadedModel = Model & {notComparable?: Aspect[]};

/** Release 0.1 took a block of bindings for a function. */
const BINDING_BLOCK = /^(\w+::)*(STABLE_)?(TORCH_LIBRARY|PYBIND11|NB_MODULE)/;

export function upgradeModel(saved: Model): LoadedModel {
  // Release 0.1 saved no instances.
  if (saved.instances) return saved;
  return {
    ...saved,
    symbols: saved.symbols.map((symbol) => (BINDING_BLOCK.test(symbol.name) ? {...symbol, url: undefined} : symbol)),
    instances: [],
    notComparable: [
      'kernel kinds',
      'indirect launches',
      'launch values',
      'instances',
      'directives',
      'facts',
      'value hashes',
    ],
  };
}
