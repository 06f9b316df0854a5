import {readFileSync} from 'node:fs';

/** The demangler's WebAssembly, which the package holds beside the grammars. */
export function readDemangler(): Buffer<ArrayBuffer> {
  return readFileSync(new URL('../grammars/demangler.wasm', import.meta.url));
}
