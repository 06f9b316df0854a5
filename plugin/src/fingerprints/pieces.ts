/** Cuts a file into pieces: one for each declaration, and one for each statement outside them all. */
import {headsOf, type CodeStatement, type CodeToken} from '../facts/code.js';
import type {Entity, Unit} from '../meaning/entity.js';
import {hashBody} from '../model/body-hash.js';
import {addAll, append} from '../model/collections.js';
import {linesOf} from '../sources/lines.js';
import {NOBODY, type OwnedCode} from './owners.js';
import {assignedByMacro, assignedIn, namesAmong} from './words.js';

export interface Piece {
  unit: Unit;
  entity?: Entity;
  hash: string;
  lines: [first: number, last: number];
  names: string[];
  /** For a macro, and for a statement outside all declarations: the names that it sets or binds. */
  sets?: string[];
  statement?: CodeStatement;
}

export interface FilePieces {
  declared: Map<Entity, Piece>;
  loose: Piece[];
}

export function hashOf(tokens: {text: string}[]): string {
  return hashBody(tokens as CodeToken[], false).bodyHash;
}

/** The tokens of a statement by their owners. The `API` of `API void run()` may expand to nothing, and is `run`'s all the same. */
function shareOut({tokens}: CodeStatement, {ownersAt}: OwnedCode): Map<Entity[], CodeToken[]> {
  const shares = new Map<Entity[], CodeToken[]>();
  let [waiting, latest]: [CodeToken[], Entity[]] = [[], NOBODY];
  const give = (): void => {
    for (const token of waiting) append(shares, latest, token);
    waiting = [];
  };
  for (const token of tokens) {
    const owners = ownersAt(token.at);
    if (owners === NOBODY) waiting.push(token);
    else if (waiting.length === 0) append(shares, (latest = owners), token);
    else {
      // What holds a source in a string is no part of that source.
      latest = owners[0]!.isEmbedded ? NOBODY : owners;
      give();
      append(shares, (latest = owners), token);
    }
  }
  if (latest[0]?.isEmbedded) latest = NOBODY;
  give();
  return shares;
}

/** The `#if` lines and the heads outside all declarations that a statement stands under, as `if is_hip():` is. */
function contextOf(statement: CodeStatement, {ownersAt}: OwnedCode): CodeToken[] {
  const heads = headsOf(statement).filter(
    ({kind, tokens}) => kind !== 'inert' && tokens.every(({at}) => ownersAt(at) === NOBODY),
  );
  return [...(statement.builds ?? []), ...heads.flatMap(({tokens}) => tokens)];
}

export function cutIntoPieces(unit: Unit, code: OwnedCode): FilePieces {
  const lines = linesOf(unit);
  const {separator, isDynamic} = unit.dialect.language;
  const owned = new Map<Entity[], {depth: number; tokens: CodeToken[]}>();
  const loose: Piece[] = [];
  const heads = new Set(code.statements.map(({within}) => within));
  for (const statement of code.statements) {
    const {depth, kind, binds} = statement;
    for (const [owners, tokens] of shareOut(statement, code)) {
      if (owners !== NOBODY) {
        const own = owned.get(owners) ?? owned.set(owners, {depth, tokens: contextOf(statement, code)}).get(owners)!;
        // Python's blocks are only in its indentation.
        own.tokens.push({kind: 'other', text: `\n${depth - own.depth}`, at: -1, end: -1});
        addAll(own.tokens, tokens);
      } else if (kind !== 'inert' && !(isDynamic && heads.has(statement))) {
        const all = [...contextOf(statement, code), ...tokens];
        loose.push({
          unit,
          hash: hashOf(all),
          // One name of a long `from a import (...)` is a statement of its own.
          lines: [lines.lineAt(tokens.at(isDynamic && binds ? -1 : 0)!.at), lines.lineAt(tokens.at(-1)!.end - 1)],
          names: namesAmong(kind === 'include' ? all.slice(0, -tokens.length) : all, separator),
          sets: binds ? [binds] : isDynamic ? assignedIn(tokens, true) : undefined,
          statement,
        });
      }
    }
  }
  const declared = new Map<Entity, Piece>();
  for (const [owners, {tokens}] of owned)
    for (const entity of owners) {
      // A new name is a change of its own kind.
      const own = tokens.filter(({at}) => at !== entity.at);
      const sets = entity.kind === 'macro' ? assignedByMacro(own) : undefined;
      const names = namesAmong(own, entity.dialect.language.separator);
      declared.set(entity, {unit, entity, hash: hashOf(own), lines: entity.lines, names, sets});
    }
  return {declared, loose};
}
