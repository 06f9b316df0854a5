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

/** Leaves a gap if the project has a method of that name that may lead to the GPU. */
export function noteUntypedCall(walk: Walk, {site: {call, scope}, args, via}: Invocation): void {
  if (call.callee.op !== 'member' || call.isImplicit || via || scope !== walk.scope || walk.frame.calls) return;
  const [method] = walk.context.launchingMethodsNamed(call.callee.name, args.length);
  if (!method || !mayBeOfProject(walk, call)) return;
  const reason = `\`${method.name}\` is called on an object whose class is not known, and may be \`${method.qualified}\``;
  walk.emit({kind: 'gap', gap: walk.gapAt(call.line, reason), isRun: true});
}
