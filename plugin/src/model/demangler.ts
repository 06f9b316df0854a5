/// <reference lib="dom" />
import * as glue from 'gecko-profiler-demangle/index_bg.js';

type Demangle = (name: string) => string;

/** The glue code holds on to one instance's memory, so there can be no second. */
let started: Promise<Demangle> | undefined;

async function start(wasm: BufferSource): Promise<Demangle> {
  const {instance} = await WebAssembly.instantiate(wasm, {'./index_bg.js': glue});
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return (name) => (name.startsWith('_Z') ? glue.demangle_any(name) : name);
}

/** Starts the demangler from its WebAssembly. A name that is not mangled comes back as it is. */
export function openDemangler(wasm: BufferSource): Promise<Demangle> {
  return (started ??= start(wasm));
}
