/** Which files an edit bears on. A call's target depends on its own function, and on the declarations that names lead it to. */
import type {Unit} from '../link/program.js';
import {groupBy, unique} from '../model/collections.js';
import {shortNameOf} from '../model/ids.js';
import type {Declaration, FileFacts} from '../parse/facts.js';
import type {KeyedUnit} from './parse-all.js';

/** Past this, an edit bears on most files anyway. */
const MAX_NAMES = 50;
/** Whether another file's code can learn this from a declaration. */
const IS_PUBLIC: Record<keyof Declaration, boolean> = {
  kind: true,
  name: true,
  scope: true,
  qualifier: true,
  parent: false,
  line: false,
  lines: false,
  at: false,
  docAt: false,
  doc: false,
  silenced: false,
  condition: true,
  isDeclaration: true,
  isInternal: true,
  isExternC: true,
  isHidden: true,
  isMacroMade: true,
  isInline: true,
  aliases: true,
  visibility: true,
  memberGroup: true,
  template: true,
  templateParams: true,
  specializes: true,
  head: true,
  tail: true,
  type: true,
  role: true,
  params: true,
  launchBounds: true,
  bases: true,
  init: true,
  isConstant: true,
  space: true,
  decorators: true,
  outer: true,
  body: false,
  bodyHash: false,
  shapeHash: false,
  mentions: false,
  packedBody: false,
};
const PUBLIC = (Object.keys(IS_PUBLIC) as (keyof Declaration)[]).filter((key) => IS_PUBLIC[key]);

function outlineOf(declaration: Declaration, {declarations}: FileFacts): string {
  const {kind, parent = -1} = declaration;
  const owner = declarations[parent];
  return JSON.stringify([
    PUBLIC.map((key) => declaration[key]),
    owner && [owner.template, owner.specializes, owner.condition],
    // A constant's value refers to its calls by their index.
    kind === 'function' || declaration.body?.calls.map(({callee, args}) => [callee, args]),
  ]);
}

/** The word by which code comes upon a declaration. Operators are not spelt out, so it is their class's name, or none at all. */
export function wordFor({name, parent, qualifier, scope}: Declaration): string {
  if (/^\w+$/.test(name)) return name;
  return (parent !== undefined || qualifier) && /^\w+$/.test(shortNameOf(scope)) ? shortNameOf(scope) : '';
}

/** The words under which two versions of a file declare different things. */
export function wordsThatDiffer(...versions: [FileFacts, FileFacts]): string[] {
  const groups = versions.map(({declarations}) => groupBy(declarations, wordFor));
  return unique(groups.flatMap((group) => [...group.keys()])).filter((word) => {
    const [before, after] = versions.map((facts, i) =>
      groups[i]!.get(word)
        ?.map((one) => outlineOf(one, facts))
        .join(),
    );
    return before !== after;
  });
}

/** Whether every packed body has at most moved. The two versions declare the same things. */
export function bodiesStay(before: FileFacts, after: FileFacts): boolean {
  const codeOf = (declaration: Declaration, facts: FileFacts): string =>
    outlineOf(declaration, facts) + declaration.packedBody!.replace(/"(line|endLine|at)":\d+|"mentions":.*/g, '');
  const known = new Set(before.declarations.flatMap((one) => (one.packedBody ? codeOf(one, before) : [])));
  return after.declarations.every((one) => !one.packedBody || known.has(codeOf(one, after)));
}

/** What the meaning of every name depends on: the files, their includes and `using`s, and the namespaces. */
export function frameOf(units: Unit[]): unknown {
  const namespaces = new Set<string>();
  for (const {facts} of units)
    for (const {parent, qualifier, scope} of facts.declarations)
      if (parent === undefined && !qualifier) namespaces.add(scope);
  return [
    [...namespaces].sort(),
    units.map(({path, facts: {dialect, includes, usings}}) => [
      path,
      dialect,
      usings,
      includes.map(({name, isQuoted}) => [name, isQuoted]),
    ]),
  ];
}

/** The files that use one of these words, or a name whose declaration does, and so on.  */
export function usersOf(changed: string[], sources: KeyedUnit[]): KeyedUnit[] {
  const words = new Set(changed);
  const users = new Set<KeyedUnit>();
  const isEverything = (): boolean => words.has('') || words.size > MAX_NAMES;
  for (let followed = 0; followed < words.size && !isEverything();) {
    const pattern = new RegExp(String.raw`\b(?:${[...words].slice(followed).join('|')})\b`);
    followed = words.size;
    for (const source of sources) {
      const {
        packed = '',
        unit: {facts},
      } = source;
      if (isEverything() || !pattern.test(packed)) continue;
      users.add(source);
      for (const declaration of facts.declarations)
        if (pattern.test(outlineOf(declaration, facts))) words.add(wordFor(declaration));
    }
  }
  return isEverything() ? sources : [...users];
}
