/** A saved model is brought up to date once, where it is loaded. */
import {groupBy} from './collections.js';
import type {Model, ModelPiece, ModelSymbol} from './types.js';

/** What an older model may not have recorded, or recorded otherwise, so that a difference in it is no change. */
export type Aspect =
  /** The launches of a function whose body is the same, and a kernel's tuning. */
  | 'launches'
  /** A launch's `range`, `values` and `threadsPerBlock`. */
  | 'launch values'
  | 'instances'
  | 'directives'
  /** A function's features, axes and shared bytes. */
  | 'facts'
  /** The `bodyHash` of what is no function. */
  | 'value hashes'
  /** The fingerprints, and all that follows from them. */
  | 'pieces';

export type LoadedModel = Model & {notComparable?: Aspect[]};

/** Release 0.1 took a block of bindings for a function. */
const BINDING_BLOCK = /^(\w+::)*(STABLE_)?(TORCH_LIBRARY|PYBIND11|NB_MODULE)/;

/** What each symbol rests on, as far as a model with no fingerprints says. */
function piecesIn({symbols, calls}: Model): ModelPiece[] {
  const positions = new Map(symbols.map(({id}, position) => [id, position]));
  const callees = groupBy(calls, ({from}) => from);
  return symbols.map(({id, file, line, dependsOn = []}) => {
    const used = [...dependsOn, ...(callees.get(id) ?? []).map(({to}) => to)];
    return {symbol: id, file, lines: [line, line], hash: '', uses: used.flatMap((one) => positions.get(one) ?? [])};
  });
}

/** What was taken for a function and is none loses its page, and so is not compared. */
function withoutPhantoms(symbols: ModelSymbol[]): ModelSymbol[] {
  const fields = new Set(symbols.flatMap(({kind, file, name}) => (kind === 'field' ? `${file} ${name}` : [])));
  // Both releases read the `cols(n)` of `API Tile(int n) : rows(n), cols(n) {}` so.
  const isInitializer = ({kind, file, name}: ModelSymbol): boolean =>
    kind === 'function' && name.includes('::') && fields.has(`${file} ${name}`);
  return symbols.map((one) => (isInitializer(one) || BINDING_BLOCK.test(one.name) ? {...one, url: undefined} : one));
}

/** Both releases took the `\` that continues a line of Python for a parameter. */
function withoutBackslashes(symbol: ModelSymbol): ModelSymbol {
  const params = symbol.params?.filter(({name}) => name.trim() !== '\\');
  return params?.length === symbol.params?.length ? symbol : {...symbol, params};
}

export function upgradeModel(saved: Model): LoadedModel {
  if (saved.pieces) return saved;
  const symbols = withoutPhantoms(saved.symbols).map(withoutBackslashes);
  const upgraded = {...saved, symbols, pieces: piecesIn(saved)};
  // Release 0.2 followed values less far, so that all it worked out from them may differ.
  const notComparable: Aspect[] = ['launches', 'launch values', 'instances', 'facts', 'pieces'];
  if (saved.instances) return {...upgraded, notComparable};
  // Release 0.1 saved no instances.
  return {...upgraded, instances: [], notComparable: [...notComparable, 'directives', 'value hashes']};
}

/** Whether a model with no fingerprints lacks this file only because its release did not read such files. */
export function isOfNewKind(file: string): boolean {
  return /\.(comp|cppm|cuda|cuinl|glsl|icc|impl|ixx|ocl|txx)$/i.test(file);
}
