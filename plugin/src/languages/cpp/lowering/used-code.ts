/** A header may hold far more than one shader uses, and linking it again for each shader would be slow. */
import type {Declaration, FileFacts} from '../../../facts/file.js';
import {groupBy, memoizeWeakly, reachable, unique} from '../../../model/collections.js';

const wordsIn = (text: string): string[] => text.match(/\b[a-z_]\w*/gi) ?? [];

const namesIn = memoizeWeakly(({mentions = [], type, init, body}: Declaration): string[] => {
  // In `uint index = index(i);`, the local hides the mention of the function.
  const called = body?.calls.flatMap(({callee}) => (callee.op === 'name' ? callee.name : [])) ?? [];
  return unique([...mentions.map(({name}) => name), ...called, type?.text ?? '', init?.text ?? ''].flatMap(wordsIn));
});

/** Whether it is of no account unless something names it. */
const isOnDemand = ({kind, name, parent, binding, isConstant}: Declaration): boolean =>
  parent === undefined && name !== 'main' && !binding && (kind === 'function' || kind === 'macro' || !!isConstant);

/** Copies of the facts of a shader and its includes, in that order, without what the shader does not name. */
export function copyUsedCode(files: FileFacts[]): FileFacts[] {
  const all = files.flatMap(({declarations}) => declarations);
  const byName = groupBy(all, ({name}) => name);
  const meaningsOf = (names: string[]): Declaration[] => names.flatMap((name) => byName.get(name) ?? []);
  const sizes = files.flatMap(({localSizes = []}) => localSizes.flatMap(({extents}) => extents));
  const used = reachable(
    [
      ...files[0]!.declarations,
      ...all.filter((declaration) => !isOnDemand(declaration)),
      ...meaningsOf(sizes.flatMap((extent) => wordsIn(extent?.text ?? ''))),
    ],
    (declaration) => meaningsOf(namesIn(declaration)),
  );
  return files.map((facts) => {
    const kept = facts.declarations.filter((declaration) => used.has(declaration) || declaration.kind === 'macro');
    const declarations = kept.map((own) =>
      own.parent === undefined ? own : {...own, parent: kept.indexOf(facts.declarations[own.parent]!)},
    );
    return structuredClone({...facts, declarations});
  });
}
