import type {Call} from '../../facts/body.js';
import {outlineOf} from '../../facts/types.js';
import {unique, uniqueBy} from '../../model/collections.js';
import {shortNameOf} from '../../model/ids.js';
import {typeNamedBy} from '../../languages/cpp/link/built-ins.js';
import type {CppResolver} from '../../languages/cpp/link/resolver.js';
import {isGeneric} from '../../languages/cpp/link/templates.js';
import {bindingsIn} from '../../languages/cpp/link/type.js';
import {isTemplateParam} from '../../languages/cpp/link/types.js';
import type {Entity, Instance, OpenCall} from '../../languages/program.js';

/** What a call is made on, if a template parameter decides that. */
function dependenceOf(
  {callee}: Call,
  fn: Entity,
  {types, expressions}: CppResolver,
): [name: string, param: string | undefined] {
  if (callee.op === 'name' && fn.templateParams?.some(({name, isType}) => name === callee.name && !isType))
    return [callee.name, callee.name];
  if (callee.op === 'name' && callee.name.includes('::'))
    return [callee.name, types.qualifierOf(typeNamedBy(callee), fn)?.dependsOn];
  const object = callee.op === 'member' ? callee.of : callee;
  const type = expressions.typeOf(object, fn);
  const written = object.op === 'local' ? fn.body!.locals[object.index]!.type : undefined;
  const base = written && outlineOf(written).base;
  const owner = base?.kind === 'name' && base.name !== 'auto' ? base.name : type?.name;
  return [`${owner}::${callee.op === 'member' ? shortNameOf(callee.name) : 'operator()'}`, type?.dependsOn];
}

/** The calls of a template that reach nothing until its arguments are known. */
export function findOpenCalls(fn: Entity, instances: Instance[], resolver: CppResolver): OpenCall[] {
  resolver.startFunction();
  const open = (isGeneric(fn) ? (fn.body?.calls ?? []) : []).flatMap((call, index) => {
    const {callees, external} = fn.targets![index]!;
    const [name, param] = call.isImplicit || callees.length > 0 || external ? [] : dependenceOf(call, fn, resolver);
    return name && param && isTemplateParam(param, fn) ? {name, param} : [];
  });
  return uniqueBy(open, ({name}) => name).map(({name, param}) => {
    const given = instances.map((instance) => bindingsIn(instance.fn).get(param));
    return {name, param, passed: unique(given.flatMap((type) => type?.classes ?? type?.functions ?? []))};
  });
}
