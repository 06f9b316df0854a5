import path from 'node:path';
import {createTwoFilesPatch, FILE_HEADERS_ONLY} from 'diff';
import {groupBy} from '../model/collections.js';
import {plural, UsageError} from '../model/diagnostics.js';
import {ReferenceIndex} from '../model/reference-index.js';
import {say} from '../pipeline/report.js';
import {planStubs} from '../review/stubs.js';
import {decode} from '../sources/decode.js';
import {insertLines} from '../sources/insert.js';
import {readInside} from '../sources/read.js';
import {rewriteFiles, type Rewrite} from '../sources/rewrite.js';
import {openFolder, toOverrides, type SourceFlags} from './open.js';

interface Edit extends Rewrite {
  count: number;
}

/** Paths start at the current folder if the documented one lies in it, and otherwise at the documented one. */
function printPatch(folder: string, edits: Edit[]): void {
  const prefix = path
    .relative('.', folder)
    .split(path.sep)
    .join('/')
    .replace(/^\.\..*/, '');
  for (const {file, before, after} of edits) {
    const name = path.posix.join(prefix, file);
    if (before.includes(0)) say(`${file}: a patch cannot hold UTF-16. Use --write.`);
    else
      process.stdout.write(
        createTwoFilesPatch(
          `a/${name}`,
          `b/${name}`,
          before.toString('latin1'),
          after.toString('latin1'),
          undefined,
          undefined,
          {context: 3, headerOptions: FILE_HEADERS_ONLY},
        ),
        'latin1',
      );
  }
}

export async function run(dir: string, flags: SourceFlags & {write?: boolean}): Promise<void> {
  const project = await openFolder(dir, toOverrides(flags));
  const {folder, options} = project;
  const stubs = planStubs(new ReferenceIndex(project.reference));
  for (const {kernel, file} of stubs.filter(({insertion}) => !insertion))
    say(
      `${path.join(dir, file.path)}:${kernel.line}: left "${kernel.name}" as it is: a comment would have no line of its own there.`,
    );
  const edits = [
    ...groupBy(
      stubs.filter(({insertion}) => insertion),
      ({file}) => file,
    ),
  ].flatMap(([source, group]): Edit[] => {
    const before = readInside(folder, source.path, options.maxFileBytes);
    if (decode(before, options.encoding) !== source.text)
      throw new UsageError(`${source.path} changed while it was read. No file was changed.`);
    const after = insertLines(
      before,
      options.encoding,
      group.map(({insertion}) => insertion!),
    );
    if (!after) say(`${source.path}: left as it is: its names cannot be written in ${options.encoding}.`);
    return after ? [{file: source.path, before, after, count: group.length}] : [];
  });
  (flags.write ? rewriteFiles : printPatch)(folder, edits);
  const count = edits.reduce((sum, edit) => sum + edit.count, 0);
  say(
    `warpdoc: ${flags.write ? 'added' : '--write would add'} ${plural(count, 'skeleton')} to ${plural(edits.length, 'file')}`,
  );
}
