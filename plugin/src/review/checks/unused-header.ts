import {fileNameOf} from '../../model/ids.js';
import type {RefFile} from '../../model/reference.js';
import type {Rule} from './rule.js';

const isHeader = (path: string): boolean => /\.(cuh|h|hh|hpp|hxx)$/i.test(path);

export const unusedHeader: Rule = {
  name: 'unused-header',
  severity: 'warning',
  find(index) {
    const {files} = index.reference;
    const hasGpuCode = (file: RefFile): boolean => !index.dialectOf(file).isHost;
    // A library of headers alone is included by its users.
    if (files.filter(hasGpuCode).every(({path}) => isHeader(path))) return [];
    // An include that could not be resolved may mean any file of its name.
    const included = new Set(files.flatMap(({includes}) => includes.map(({file, name}) => file ?? fileNameOf(name))));
    // A plain `launch.h` counts if a `.cu` file defines what it declares.
    const declaresGpuCode = ({symbols}: RefFile): boolean =>
      index
        .symbolsAt(symbols)
        .some(({definitions}) => index.symbolsAt(definitions).some((other) => hasGpuCode(index.fileOf(other))));
    return files
      .filter((file) => isHeader(file.path) && !included.has(file.key) && !included.has(fileNameOf(file.path)))
      .filter((file) => hasGpuCode(file) || declaresGpuCode(file))
      .map(({path}) => ({file: path, line: 1, message: 'Nothing includes this header.'}));
  },
};
