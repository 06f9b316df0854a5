import type {TypeRef} from '../../../facts/expressions.js';
import {isReference, outlineOf} from '../../../facts/types.js';
import type {Entity} from '../../../meaning/entity.js';
import {memoizeWeakly} from '../../../model/collections.js';
import {shortNameOf} from '../../../model/ids.js';
import {canonicalName} from './built-ins.js';
import {ownParamsOf} from './templates.js';

/** A type spelt without namespaces, and without the names of the template parameters in `own`. */
export function spellBlindly(type: TypeRef, own: string[] = []): string {
  const blind = (word: string): string => (own.includes(word) ? `$${own.length - own.indexOf(word)}` : word);
  const list = (types: TypeRef[] = []): string => types.map((inner) => spellBlindly(inner, own)).join();
  const {base, pointers, isConst} = outlineOf(type);
  const core =
    base.kind === 'name'
      ? `${blind(shortNameOf(canonicalName(base)))}<${list(base.path.at(-1)!.args)}>`
      : base.kind === 'value'
        ? base.words.map(blind).join('')
        : base.kind === 'function'
          ? `${list([base.of])}(${list(base.params)})`
          : base.text;
  // `const int n` declares the same parameter as `int n`.
  return `${isConst && (pointers > 0 || isReference(type)) ? 'const ' : ''}${core}${'*'.repeat(pointers)}`;
}

/** Equal for a declaration and its definition, however each spells its parameters. */
export const signatureOf = memoizeWeakly((entity: Entity): string => {
  const {params = [], specializes = [], isConstMethod} = entity;
  // Its class's template parameters keep their names, as they do in the declaration.
  const own = ownParamsOf(entity).map(({name}) => name);
  const types = params.map(({type}) => (type ? spellBlindly(type, own) : ''));
  return `${specializes.map((arg) => spellBlindly(arg, own))}(${types})${isConstMethod ? 'const' : ''}`;
});

/** What `signatureOf` leaves out: `f(T)`, `f(T&)`, `f(T&&)` and `f(T...)` are four overloads. */
export function passingOf({params = []}: Entity): string {
  return params
    .map(({type, isVariadic}) => `${/&+(?=[ .]*$)/.exec(type?.text ?? '') ?? ''}${isVariadic ? '...' : ''}`)
    .join();
}

/** A template that is only declared, as `template <int N> void run();` is, can be called only through a specialization, in any file. */
export function isBareTemplate({kind, templateParams, isDeclaration, definitions}: Entity): boolean {
  return kind === 'function' && !!templateParams?.length && !!isDeclaration && !definitions;
}
