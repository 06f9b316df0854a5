import {basesOf} from '../link/bases.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';
import {reachable} from '../model/collections.js';
import {mergeDocs, type Doc} from '../model/doc.js';

/** A declaration's comment, with its parameters called as the definition calls them. */
function renamed(declaration: Entity, definition: Entity): Doc | undefined {
  const nameOf = (name: string): string =>
    definition.params?.[declaration.params?.findIndex((param) => param.name === name) ?? -1]?.name || name;
  return (
    declaration.doc && {
      ...declaration.doc,
      params: declaration.doc.params?.map((param) => ({...param, name: nameOf(param.name)})),
    }
  );
}

/** What the function around a lambda says of itself, and of the parameters that the lambda captures. */
function borrowed(kernel: Entity, enclosing: Entity, program: Program): Doc | undefined {
  const doc = commentOf(enclosing, program);
  const params = doc?.params?.filter(({name}) => kernel.params!.some((param) => param.name === name));
  return doc && {body: doc.body, params: params?.map((param) => ({...param, isBeside: true}))};
}

/** What the comments in the sources say about a symbol: its own and its declarations', or for a lambda with none, its function's. */
export function commentOf(entity: Entity, program: Program): Doc | undefined {
  const {doc, enclosing, declarations = []} = entity;
  // A function's SYCL lambdas are variants of one kernel. Elsewhere they are its steps, which its comment does not describe.
  const isWholeWork =
    program.roleOf(entity) === 'kernel' &&
    (program.gpuLambdas.get(enclosing!)?.length === 1 || entity.dialect.infersDeviceCode);
  if (enclosing && isWholeWork && !doc?.body.length && !doc?.blanks) return borrowed(entity, enclosing, program);
  const own = declarations.reduce((merged, declaration) => mergeDocs(renamed(declaration, entity), merged), doc);
  // A class that is one kernel says what that kernel does, where its method says little more than "Executes it".
  const {owner} = entity;
  const isWholeClass =
    program.roleOf(entity) === 'kernel' &&
    entity.name === 'operator()' &&
    owner?.members!.every((member) => member === entity || program.roleOf(member) !== 'kernel' || member.definitions);
  return isWholeClass && owner?.doc?.body.length ? {...own, body: [...owner.doc.body, ...(own?.body ?? [])]} : own;
}

/** For a method that overrides another, the nearest comment among its bases. */
export function inheritedCommentOf(method: Entity, program: Program): Doc | undefined {
  const {owner, name, params} = method;
  if (!params || !owner?.bases?.length) return undefined;
  const known = (type: Entity): Entity[] => basesOf(type, program).flatMap((base) => base ?? []);
  const isVirtual = ({head, tail, declarations = []}: Entity): boolean =>
    /\b(virtual|override)\b/.test(`${head} ${tail}`) || declarations.some(isVirtual);
  const overridden = [...reachable(known(owner), known)]
    .flatMap(({members = []}) => members)
    .find(
      (other) =>
        other.name === name && other.params?.length === params.length && other.doc && [method, other].some(isVirtual),
    );
  return overridden && renamed(overridden, method);
}
