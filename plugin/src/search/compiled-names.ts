/** Queries that are a kernel's name as a compiler or a profiler shows it. It runs in the browser. */
import {lambdasIn, namesIn, parseDemangled, plainArgument, withoutAdditions} from '../model/demangled.js';

export interface Pasted {
  /** What to search for. */
  name: string;
  /** A functor's class with each tag that it may have: `Exchange (Pack)`. */
  titles: string[];
  /** Its template arguments. */
  variant?: string[];
}

/** `void ns::scale<float>(float*, int)`, with or without its return type or either list. */
const SIGNATURE = /^(void\s+)?(?:[\w:]|\(anonymous namespace\)|<unnamed>)+(<.+>(\(.*\))?|\(.+\))$/;
const CUT = /\s*(\.\.\.|…)$/;
/** The kernels of these libraries only carry the project's own code. */
const CARRIER = /^(Kokkos|RAJA|amrex|thrust|cub|at|sycl)::/;
const LIBRARY = /^(Kokkos|RAJA|camp|amrex|thrust|cub|at|c10|cutlass|cute|sycl|cl|std|cuda)::/;
const PLAIN_TYPE = /^(void|bool|char|short|int|long|unsigned|signed|float|double|const|true|false|T\d+)$/;

/** In `Kokkos::Impl::cuda_parallel_launch<ParallelFor<Exchange, RangePolicy<Cuda, Pack>>>`, `Exchange` and then `Pack`. */
function ownNamesIn(text: string): string[] {
  return namesIn(text).filter((name) => !LIBRARY.test(name) && !PLAIN_TYPE.test(name));
}

function read(text: string, isCut: boolean): Pasted {
  const [lambda] = lambdasIn(text);
  // SYCL names a kernel after the class in `parallel_for<class Name>`, which lies inside a lambda.
  const local = lambda && /(?:\}|\) const)::([A-Za-z_]\w*)(<.*>)?$/.exec(text)?.[1];
  if (local ?? lambda?.enclosing) return {name: local ?? lambda!.enclosing.replace(/::operator$/, ''), titles: []};
  const {name, args} = parseDemangled(text);
  const [carried, ...tags] = CARRIER.test(name) ? ownNamesIn(text) : [];
  if (!carried) return {name, titles: [], variant: isCut ? undefined : args?.map(plainArgument)};
  const short = (own: string): string => own.replace(/.*::/, '');
  return {name: carried, titles: tags.map((tag) => `${short(carried)} (${short(tag)})`)};
}

/** Undefined for any other query. The demangler is fetched only for a mangled name. */
export async function readPasted(
  query: string,
  loadDemangler: () => Promise<(name: string) => string>,
): Promise<Pasted | undefined> {
  const typed = query.trim();
  const bare = withoutAdditions(typed.replace(CUT, ''));
  const isMangled = /^_Z\w+$/.test(bare);
  const text = isMangled && !CUT.test(typed) ? withoutAdditions((await loadDemangler())(bare)) : bare;
  // Of a mangled name that is cut off, the last whole word is left: `_ZN3gpu5scaleIf...`.
  if (text.startsWith('_Z')) return {name: wordsInMangled(text).at(-1) ?? text, titles: []};
  const isTrimmed = bare !== typed && /^(void\s+)?[\w:]+([<(]|$)/.test(text);
  const isName = isMangled || isTrimmed || SIGNATURE.test(text) || lambdasIn(text).length > 0;
  return isName ? read(text, CUT.test(typed)) : undefined;
}

/** Each word stands after its length: `gpu` and `scale` in `_ZN3gpu5scaleIf`. */
function wordsInMangled(mangled: string): string[] {
  const words: string[] = [];
  let rest = mangled.replace(/^_ZN?L?/, '');
  for (let digits; (digits = /^\d+/.exec(rest)?.[0]);) {
    const end = digits.length + Number(digits);
    words.push(rest.slice(digits.length, end));
    rest = rest.slice(end);
  }
  return words;
}
