import {hasGpuCode} from '../../link/addresses.js';
import {fileNameOf} from '../../model/ids.js';
import {type Rule} from './rule.js';

const isHeader = (path: string): boolean => /\.(cuh|h|hh|hpp|hxx)$/i.test(path);

export const unusedHeader: Rule = {
  name: 'unused-header',
  severity: 'warning',
  find({program: {units}}) {
    // A library of headers alone is included by its users.
    if (units.filter(hasGpuCode).every(({path}) => isHeader(path))) return [];
    // An include that could not be resolved may mean any file of its name.
    const included = new Set(units.flatMap(({includes}) => includes.map(({unit, name}) => unit ?? fileNameOf(name))));
    const isForGpu = (unit: (typeof units)[number]): boolean =>
      hasGpuCode(unit) || unit.entities.some(({definitions}) => definitions?.some((other) => hasGpuCode(other.unit)));
    return units
      .filter(
        (unit) => isHeader(unit.path) && isForGpu(unit) && !included.has(unit) && !included.has(fileNameOf(unit.path)),
      )
      .map(({path}) => ({file: path, line: 1, message: 'Nothing includes this header.'}));
  },
};
