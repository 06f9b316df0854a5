/** The tokens that a body's `bodyHash` is made from. Saved models hold that hash, so it must stay the same between releases. */
import {addAll} from '../../../model/collections.js';
import type {Token, Written} from './tokens.js';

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

/** Whether release 0.1 or 0.2 may have had other tokens here. Both expanded `#define CUdeviceptr hipDeviceptr_t`. */
export function isRehashed({text, origin}: Token): boolean {
  return !!(origin.repeat ?? origin.hasRivalLaunch ?? origin.isRehashed) || (text[0] === 'C' && /^CU[a-z]/.test(text));
}
