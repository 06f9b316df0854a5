import {nearestTo} from './binding.js';
import type {Recogniser} from './recogniser.js';

const LOADS_LIBRARY = /^(ctypes\.((C|Py|Win)DLL|(c|py|win)dll)|cffi\.FFI\.dlopen|numpy\.ctypeslib\.load_library)\b/;

/** The method by which a class passes on the names that it lacks. */
export const FORWARDS = '__getattr__';

/** `ctypes.CDLL(path).dim(...)` calls an `extern "C"` function, and `load_inline(...).dim(...)` one that a string of its file holds. */
export const ctypes: Recogniser = {
  id: 'ctypes',
  binding: {
    spell: ({path}) => path.join('.'),
    find(path, {from, exportsNamed, callsOf}) {
      const exported = exportsNamed(path.at(-1) ?? '');
      if (LOADS_LIBRARY.test(path.join('.')) || (path[0] === FORWARDS && callsOf(LOADS_LIBRARY).length > 0))
        return nearestTo(
          from,
          exported.filter(({isExternC}) => isExternC),
        );
      const inline = exported.filter(({isEmbedded, unit}) => isEmbedded && unit === from.unit);
      return inline.length > 0 && path.includes('load_inline') ? inline : undefined;
    },
  },
};
