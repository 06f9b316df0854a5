/** The tokens that a body's `bodyHash` is made from. Saved models hold that hash, so it must stay the same between releases. */
import type {Declaration} from '../../../facts/file.js';
import {addAll} from '../../../model/collections.js';
import type {Span, Token, Written} from './tokens.js';

/** The libraries' macros that the first release expanded before it hashed. Add none. */
const HASHED_EXPANDED =
  /^(AT_DISPATCH_(?!V2)|AMREX_(GPU_|D_(DECL|TERM)|\w*(FOR_\dD|INLINE))|KOKKOS_\w*(LAMBDA|FUNCTION|RESTRICT)$|RAJA_(HOST|DEVICE|INLINE|RESTRICT|TEAM|UNUSED|UNROLL$)|TORCH_|TVM_|(CUTE|CUTLASS|C10)_(HOST_)?DEVICE$|GPU_LAMBDA)/;

/** The outermost macro call that starts at a token, and that is hashed as a call. */
function keptCallAt({origin}: Token): Written | undefined {
  let {written} = origin;
  while (written && (!written.libraryArguments || HASHED_EXPANDED.test(written.name))) written = written.inner;
  return written;
}

/** A library's macro, such as `RAJA_MIN(a, b)`, is hashed as it is written, so that adding it to a recogniser changes no hash. */
export function tokensToHash(all: Token[]): Pick<Token, 'kind' | 'text'>[] {
  const tokens = all
    .filter(({origin}) => !origin.isLowered)
    .map((token) => (token.origin.hashedAs ? {...token, text: token.origin.hashedAs} : token));
  if (!tokens.some(keptCallAt)) return tokens;
  const kept: Pick<Token, 'kind' | 'text'>[] = [];
  for (let i = 0; i < tokens.length; i++) {
    const call = keptCallAt(tokens[i]!);
    if (call) {
      kept.push({kind: 'word', text: call.name});
      addAll(kept, tokensToHash(call.libraryArguments!()));
      i += call.length - 1;
    } else kept.push(tokens[i]!);
  }
  return kept;
}

/** The macros that were expanded among these tokens, and whether release 0.1 or 0.2 may well have had other tokens there. */
export function readingOf(tokens: Token[], {from, to}: Span): Pick<Declaration, 'macros' | 'doubt'> {
  let macros: Set<string> | undefined;
  let doubt: 'macro' | undefined;
  for (let i = from; i < Math.min(to, tokens.length); i++) {
    const {text, origin} = tokens[i]!;
    const call = origin.written;
    // A constant is hashed by its name.
    if (call && call === keptCallAt(tokens[i]!) && call.from === call.to) {
      i += Math.max(0, call.length - 1);
      continue;
    }
    if (call) (macros ??= new Set()).add(call.name);
    // Both releases expanded `#define CUdeviceptr hipDeviceptr_t`.
    if (origin.isUnsure ?? origin.repeat ?? origin.isRehashed ?? (text[0] === 'C' && /^CU[a-z]/.test(text)))
      doubt = 'macro';
  }
  return {macros: macros && [...macros], doubt};
}
