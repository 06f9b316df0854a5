/** Method calls in host code whose object's class is not known, as in `auto layer = lib::current(); layer->run();`. */
import type {Call} from '../facts/body.js';
import {isGeneric} from '../meaning/entity.js';
import type {Type} from '../meaning/type.js';
import type {Invocation} from './summary.js';
import type {Walk} from './walk.js';

const holdsClass = ({args = []}: Type): boolean => args.some((arg) => arg.classes?.length || holdsClass(arg));

function mayBeOfProject({scope}: Walk, {callee}: Call): boolean {
  const type = callee.op === 'member' ? scope.typeOf(callee.of) : undefined;
  // A template's instances know its `T`. Nothing need tell a lambda its `auto`.
  if (!type || type.isOpen) return !isGeneric(scope.fn) || scope.bindings.size > 0;
  // A library's `Handle<Layer>` may lead to the layer, and what `lib::current()` gives may point to one.
  return !type.classes && callee.op === 'member' && !!callee.arrow && (holdsClass(type) || !type.args);
}

/** Notes the project's methods of that name, if any of them may lead to the GPU. */
export function noteUntypedCall(walk: Walk, {site, args, via}: Invocation): void {
  const {call, scope} = site;
  if (call.callee.op !== 'member' || call.isImplicit || via || scope !== walk.scope || walk.frame.calls) return;
  const named = walk.context.launchingMethodsNamed(call.callee.name, args.length);
  if (named.length === 0 || !mayBeOfProject(walk, call)) return;
  const methods = named.filter(({owner}) => scope.resolver.lookup(owner!.qualified, scope.fn).length > 0);
  if (methods.length > 0) walk.emit({kind: 'possible', ...walk.occurrenceAt(site), functions: methods});
}
