import {UNREAD} from '../dialects/unread.js';
import {warning} from '../model/diagnostics.js';
import type {Diagnostic} from '../model/types.js';

/** One diagnostic for each of the folder's files that is in a kernel language that is not read. */
export function findUnread(files: string[]): Diagnostic[] {
  return files.flatMap((file) =>
    UNREAD.filter(({extension}) => extension.test(file)).map(({label}) =>
      warning(
        'unread-dialect',
        file,
        1,
        `Its ${label} code is not documented: warpdoc does not read that language yet.`,
      ),
    ),
  );
}
