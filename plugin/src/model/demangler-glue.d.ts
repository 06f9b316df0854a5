// The package's own entry imports its WebAssembly as a module, which Node.js 20 cannot, so its glue code is used directly.
declare module 'gecko-profiler-demangle/index_bg.js' {
  export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
  export function demangle_any(name: string): string;
}
