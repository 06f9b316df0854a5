import {orNone} from '../../model/collections.js';
import {nearestTo} from './binding.js';
import type {Recogniser} from './recogniser.js';

const LOADS_LIBRARY = /^((ctypes\.)?((C|Py|Win)DLL|(c|py|win)dll)|cffi\.FFI\.dlopen|numpy\.ctypeslib\.load_library)\b/;

/** The method by which a class passes on the names that it lacks. */
export const FORWARDS = '__getattr__';

/** `ctypes.CDLL(path).dim(...)` calls an `extern "C"` function, and `load_inline(...).dim(...)` one that its sources hold. */
export const ctypes: Recogniser = {
  id: 'ctypes',
  binding: {
    spell: ({path}) => path.join('.'),
    find(path, {from, exportsNamed, callsOf}) {
      const exported = exportsNamed(path.at(-1) ?? '');
      // A module may load its library from one of many paths, which is more than the evaluator keeps.
      const isHolder = from.unit.entities.some(
        ({name, init}) => name === path.at(-2) && LOADS_LIBRARY.test(init?.text ?? ''),
      );
      if (LOADS_LIBRARY.test(path.join('.')) || isHolder || (path[0] === FORWARDS && callsOf(LOADS_LIBRARY).length > 0))
        return nearestTo(
          from,
          exported.filter(({isExternC}) => isExternC),
        );
      if (!path.includes('load_inline')) return undefined;
      const inline = exported.filter(({isEmbedded, unit}) => isEmbedded && unit === from.unit);
      // The source may as well be read from a file beside it.
      return orNone(inline.length > 0 ? inline : nearestTo(from, exported));
    },
  },
};
