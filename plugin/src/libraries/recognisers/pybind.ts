import {textOf} from '../../meaning/fold.js';
import {make} from '../../meaning/values.js';
import {prefer} from '../../model/collections.js';
import {homeOf, registryOf, type Binding} from './binding.js';
import {findInModules, spellInModule} from './extension-modules.js';
import {methodOf} from './forms.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against pybind11 3.1.

const NAMESPACE = /^(py|pybind11|nb|nanobind)::/;
const MODULE = /^(PYBIND11_(EMBEDDED_)?MODULE|NB_MODULE)$/;

/** The older `PYBIND11_PLUGIN(photo) { py::module m("photo"); ... }` makes its module itself. */
const REGISTRY = new RegExp(`${MODULE.source}|^(py|pybind11)::module_?$`);

const binding: Binding = {
  blocks: [
    {macro: MODULE, holder: 1},
    {macro: /^PYBIND11_PLUGIN$/, holder: 1},
  ],
  spell: spellInModule,
  find: findInModules,
};

function define({object, args: [first, ...rest]}: LibraryCall): Outcome | undefined {
  const registry = registryOf(object?.value, REGISTRY);
  if (!registry || !('block' in registry)) return registry && {waitsFor: registry};
  const name = textOf(first?.value);
  const values = rest.map(({value}) => value);
  // nanobind's `nb::sig("def dim(x: float) -> None")`
  const [signature] = values.flatMap((value) => (value.kind === 'made' && /\bsig$/.test(value.name) ? value.args : []));
  const registers = {
    binding,
    home: homeOf(registry.block),
    path: [...registry.path, name ?? ''],
    schema: textOf(signature?.value),
    docstring: values.map(textOf).findLast(Boolean),
    implementation: values,
  };
  return {returns: object!.value, registers: name ? registers : undefined};
}

/** `py::overload_cast<int, int>(&dim)` */
function pickOverload({args: [named], templateArgs}: LibraryCall): Outcome | undefined {
  if (named?.value.kind !== 'function') return undefined;
  const spell = (types: ({text: string} | undefined)[]): string =>
    types.map((type) => type?.text.replace(/\s|\w+::/g, '')).join();
  const wanted = templateArgs();
  const counted = prefer(named.value.overloads, ({params}) => params?.length === wanted.length);
  const overloads = prefer(counted, ({params = []}) => spell(params.map(({type}) => type)) === spell(wanted));
  return {returns: make({...named.value, overloads})};
}

/** `PYBIND11_MODULE(photo, m) { m.def("dim", &dim); }`, and the same in nanobind. */
export const pybind: Recogniser = {
  id: 'pybind',
  binding,
  calls: [
    [/^(py|pybind11|nb|nanobind)::overload_cast$/, pickOverload],
    [/[.:]def(_static)?$/, define],
    // `.def_readonly("rows", &Grid::rows).def(...)` goes on with the same class.
    [/[.:]def_(?!static$|submodule$)\w+$/, methodOf(NAMESPACE, ({object}) => object && {returns: object.value})],
  ],
  harmless: /^(py|pybind11|nb|nanobind)::|[.:]def_\w+$/,
};
