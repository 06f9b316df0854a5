import {warning} from '../model/diagnostics.js';
import type {Diagnostic} from '../model/types.js';
import {UNREAD} from '../dialects/unread.js';
import type {Entity, Program} from '../link/program.js';

function decoratorsOf(entity: Entity, program: Program): string[] {
  return (entity.decorators ?? []).flatMap(({expr}) => {
    const callee = expr.op === 'call' ? entity.outer!.calls[expr.index]!.callee : expr;
    return callee.op === 'name' ? program.resolverOf(entity).externalName(callee.name, entity) : [];
  });
}

/** One diagnostic for each of the folder's files that has kernels in a language that is not read. */
export function findUnread(program: Program, files: string[]): Diagnostic[] {
  const report = (label: string, file: string, line: number): Diagnostic =>
    warning(
      'unread-dialect',
      file,
      line,
      `Its ${label} code is not documented: warpdoc does not read that language yet.`,
    );
  return [
    ...files.flatMap((file) =>
      UNREAD.filter(({extension}) => extension?.test(file)).map(({label}) => report(label, file, 1)),
    ),
    ...program.units.flatMap(({path, entities}) =>
      entities
        .filter(({decorators}) => decorators)
        .flatMap((entity) =>
          decoratorsOf(entity, program).flatMap((name) =>
            UNREAD.filter(({decorator}) => decorator?.test(name)).map(({label}) => report(label, path, entity.line)),
          ),
        )
        .slice(0, 1),
    ),
  ];
}
