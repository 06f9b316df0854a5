/** The code of a host function that feeds one of its calls: the arguments, the conditions, and all that sets their variables. */
import {headsOf, isWithin, type CodeStatement, type CodeToken} from '../facts/code.js';
import {hasPointer, isArray} from '../facts/types.js';
import type {Entity} from '../meaning/entity.js';
import {append, firstIndex, memoize, reachable, unique} from '../model/collections.js';
import {linesOf} from '../sources/lines.js';
import {assignedIn, freeWordsIn} from './words.js';

/** What the project's own macros and functions do where a statement uses them. */
export interface HiddenUses {
  /** The variables that the macros among these tokens use, and those that they and the callees may set. */
  hiddenWordsIn(tokens: CodeToken[]): string[];
  hiddenTargetsIn(tokens: CodeToken[]): string[];
}

/** `void run(int n, int block = 64) {` is one statement for each parameter, and one for the rest. */
function splitHead({tokens}: CodeStatement, {at}: Entity): CodeToken[][] {
  const open = tokens.findIndex((token) => token.text === '(' && token.at > (at ?? -1));
  const parts: CodeToken[][] = [[]];
  let depth = 0;
  tokens.forEach((token, i) => {
    if (i >= open) depth += Number('([{'.includes(token.text)) - Number(')]}'.includes(token.text));
    if (
      i === open ||
      (i > open && depth === 1 && token.text === ',') ||
      (i > open && depth === 0 && token.text === ')')
    )
      parts.push([]);
    else if (token.at !== at) parts.at(-1)!.push(token);
  });
  return parts;
}

/** In `if (slow) out = onCpu(x); else out = onGpu(x);`, the first assignment never comes before the second. */
function isInOtherBranch(statement: CodeStatement, call: CodeStatement): boolean {
  const isPassedOver = (head: CodeStatement): boolean =>
    /^(if|elif|else)$/.test(head.tokens[0]!.text) && head !== call && !isWithin(call, head);
  return headsOf(call).some((head) => isPassedOver(head) && isWithin(statement, head));
}

/** The pointers whose elements this function never reads itself, as with an array on the GPU. */
function onlyPassedOn({body}: Entity, statements: CodeStatement[]): Set<string> {
  const names = new Set(body?.locals.flatMap(({name, type}) => (hasPointer(type) && !isArray(type) ? name : [])));
  for (const {tokens} of statements)
    tokens.forEach(({text}, i) => {
      const [before, after] = [tokens[i - 1]?.text, tokens[i + 1]?.text];
      if (after === '->' || (after === '[' && before !== '&') || (before === '*' && after !== '=' && after !== ';'))
        names.delete(text);
    });
  return names;
}

export class Slicer {
  private readonly positions: Map<CodeStatement, number>;
  private readonly setters = new Map<string, CodeStatement[]>();
  /** What every call of the function rests on, such as its template parameters. */
  private readonly always: CodeStatement[] = [];
  private readonly head: CodeStatement | undefined;

  constructor(
    private readonly fn: Entity,
    private readonly statements: CodeStatement[],
    private readonly hidden: HiddenUses,
  ) {
    const {params = [], body, unit, dialect, span} = fn;
    const isInHead = ({tokens}: CodeStatement): boolean => tokens.some(({at}) => at === (fn.at ?? span![0]));
    this.head = fn.kind === 'function' && span && fn.name ? statements.find(isInHead) : undefined;
    const [prefix, ...rest] = (this.head ? splitHead(this.head, fn) : []).map((tokens) => ({tokens, depth: 0}));
    for (const part of rest) {
      const param = params.find(({name}) => part.tokens.some(({text}) => text === name));
      if (param) append(this.setters, param.name, part);
    }
    if (prefix && fn.templateParams) this.always.push(prefix);
    // A decorator may change any argument.
    const isDecorator = ({tokens, depth}: CodeStatement): boolean =>
      tokens[0]!.text === '@' && depth === this.head?.depth;
    this.always.push(...statements.filter(isDecorator));
    const own = statements.filter((statement) => statement !== this.head);
    this.positions = new Map([...rest, ...this.always, ...own].map((statement, i) => [statement, i]));
    const imported = new Set(unit.includes.flatMap(({bindings = []}) => bindings.map(({local}) => local)));
    const pointers = onlyPassedOn(fn, own);
    // After `cudaMemcpy(&n, count, 4, cudaMemcpyDeviceToHost)`, all that was given `count` may have set `n`.
    const isCopyBack = ({tokens}: CodeStatement): boolean =>
      tokens.some(({text}) => /DeviceToHost$|MemcpyDtoH/.test(text));
    for (const copy of own.filter(isCopyBack)) {
      const sources = freeWordsIn(copy.tokens).filter((word) => pointers.has(word));
      const users = own
        .slice(0, own.indexOf(copy))
        .filter(({tokens}) => tokens.some(({text}) => sources.includes(text)));
      for (const name of assignedIn(copy.tokens, false, pointers))
        for (const user of users) append(this.setters, name, user);
    }
    for (const statement of own) {
      const {tokens, binds} = statement;
      const assigned = assignedIn(tokens, dialect.language.isDynamic, pointers).filter((name) => !imported.has(name));
      for (const name of binds ? [binds] : [...assigned, ...hidden.hiddenTargetsIn(tokens)])
        append(this.setters, name, statement);
    }
    // `dim3 block(32, 8);` is the first statement from its line on that has the name.
    for (const {name, line} of dialect.language.isDynamic ? [] : (body?.locals.slice(params.length) ?? [])) {
      const start = linesOf(unit).startOf(line);
      const from = firstIndex(own, ({tokens}) => tokens[0]!.at >= start);
      const declaration = own
        .slice(Math.max(0, from - 1))
        .find(({tokens}) => tokens.some(({text, at}) => text === name && at >= start));
      if (declaration) append(this.setters, name, declaration);
    }
  }

  private readonly wordsIn = memoize(({tokens}: CodeStatement): string[] =>
    unique([
      ...freeWordsIn(this.fn.dialect.language.isDynamic && tokens[1]?.text === '=' ? tokens.slice(2) : tokens),
      ...this.hidden.hiddenWordsIn(tokens),
    ]),
  );

  /** The statements that hold a call. With no offset, a macro has written it, and all those of its line count. */
  holding({at, line}: {at?: number; line: number}): CodeStatement[] {
    const lines = linesOf(this.fn.unit);
    const [from, to] = at === undefined ? [lines.startOf(line), lines.startOf(line + 1)] : [at, at + 1];
    return this.statements.filter(
      (statement) => statement !== this.head && statement.tokens.some((token) => token.at >= from && token.at < to),
    );
  }

  /** Whether an earlier `return`, `break` or `continue` may pass over a statement. */
  private mayPassOver(jump: CodeStatement, statement: CodeStatement): boolean {
    for (let head = jump.within; head; head = head.within) {
      // The other cases of a switch have no say in this one.
      if (head.kind === 'label' && head.within && isWithin(statement, head.within)) return isWithin(statement, head);
      const isTarget = head.kind === 'loop' || head.tokens[0]!.text === 'switch';
      if (isTarget && /^(break|continue)$/.test(jump.tokens[0]!.text)) return isWithin(statement, head);
      // A lambda or a nested function only returns from itself.
      const opening = head.tokens.map(({text}) => text).join(' ');
      if (head !== this.head && /^def |[(,=] \[ [&=]? ?\]/.test(opening)) return isWithin(statement, head);
    }
    return true;
  }

  /** A launch in `auto start = [&] { ... };` is fed by each statement that uses `start` too. */
  private withCallers(calls: CodeStatement[]): CodeStatement[] {
    const lambdasAround = (call: CodeStatement): string[] =>
      headsOf(call).flatMap(({tokens, kind}) => {
        const sign = kind ? -1 : tokens.findIndex(({text}, i) => text === '=' && tokens[i + 1]?.text === '[');
        return sign > 0 ? tokens[sign - 1]!.text : [];
      });
    const usersOf = (name: string): CodeStatement[] =>
      this.statements.filter((other) => this.wordsIn(other).includes(name) && !this.setters.get(name)?.includes(other));
    return [...reachable(calls, (call) => lambdasAround(call).flatMap(usersOf))];
  }

  /** What such a statement sets, it sets when that function is called. */
  private isInNestedFunction(statement: CodeStatement): boolean {
    return headsOf(statement).some(
      (head) => head !== this.head && head.tokens[0]!.text === 'def' && this.positions.has(head),
    );
  }

  /** In Python, the last `grid = ...` that surely runs before a statement replaces all that has set `grid` before it. */
  private replacementBefore(statement: CodeStatement, word: string): number {
    const {positions} = this;
    const replaces = (setter: CodeStatement): boolean =>
      setter.tokens[0]!.text === word &&
      setter.tokens[1]?.text === '=' &&
      positions.get(setter)! < positions.get(statement)! &&
      !!setter.within &&
      isWithin(statement, setter.within);
    const last = this.fn.dialect.language.isDynamic ? this.setters.get(word)?.findLast(replaces) : undefined;
    return last ? positions.get(last)! : -1;
  }

  /** In the order of the code. */
  feeding(own: CodeStatement[]): CodeToken[] {
    const {positions, statements} = this;
    const calls = this.withCallers(own);
    const loops = calls.flatMap((call) => headsOf(call).filter(({kind}) => kind === 'loop'));
    const last = Math.max(...calls.map((call) => positions.get(call)!));
    const mayPrecede = (statement: CodeStatement): boolean =>
      (positions.get(statement)! <= last && !calls.every((call) => isInOtherBranch(statement, call))) ||
      loops.some((loop) => isWithin(statement, loop));
    const whole = new Set([...this.always, ...calls]);
    const jumps = statements.filter(
      (jump) =>
        jump.kind === 'jump' &&
        !whole.has(jump) &&
        mayPrecede(jump) &&
        calls.some((call) => this.mayPassOver(jump, call)),
    );
    const taken = new Set<CodeStatement>();
    const take = (statement: CodeStatement): void => {
      if (positions.has(statement)) taken.add(statement);
    };
    [...whole].forEach(take);
    for (const jump of jumps) headsOf(jump).forEach(take);
    const words = new Set<string>();
    for (const statement of taken) {
      headsOf(statement).forEach(take);
      // A lambda's statements are a part of the statement that it stands in.
      if (whole.has(statement) && !/^(if|elif|else|for|while|switch|with)$/.test(statement.tokens[0]?.text ?? '')) {
        for (
          let i = statements.indexOf(statement) + 1;
          i > 0 && statements[i] && isWithin(statements[i]!, statement);
          i++
        )
          take(statements[i]!);
      }
      for (const word of this.wordsIn(statement)) {
        const first = this.replacementBefore(statement, word);
        if (words.has(`${word} ${first}`)) continue;
        words.add(`${word} ${first}`);
        const isLive = (setter: CodeStatement): boolean =>
          (positions.get(setter)! >= first || this.isInNestedFunction(setter)) && mayPrecede(setter);
        for (const setter of this.setters.get(word)?.filter(isLive) ?? []) {
          if (!calls.some((call) => isWithin(call, setter))) whole.add(setter);
          take(setter);
        }
      }
    }
    return [...new Set([...taken, ...jumps])]
      .sort((a, b) => positions.get(a)! - positions.get(b)!)
      .flatMap((statement) => [
        ...(statement.builds ?? []),
        ...statement.tokens.slice(0, taken.has(statement) ? undefined : 1),
      ]);
  }
}
