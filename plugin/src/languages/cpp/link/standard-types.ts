/** What the standard library's containers and pointers hold: the `Layer` of `layers.front()`. */
import {qualify, type Type} from '../../../meaning/type.js';

const SEQUENCE =
  /^std::(vector|array|deque|(forward_|initializer_)?list|span|(priority_)?queue|stack|(unordered_)?(multi)?set)$/;
const MAP = /^std::(unordered_)?(multi)?map$/;
const HOLDER = /(^|::)((unique|shared|intrusive|scoped)_ptr|optional)$/;

/** What a smart pointer points to, or an `optional` holds. Any other type stands for itself. */
export function pointeeOf(type: Type): Type {
  return (HOLDER.test(type.name) && type.args?.[0]) || type;
}

/** The type of `x` in `for (auto x : items)`. */
export function itemOf(items: Type): Type | undefined {
  const {name, args, pointers, isConst} = items;
  if (pointers > 0) return qualify(items, pointers - 1, isConst);
  if (MAP.test(name)) return {name: 'std::pair', pointers: 0, args: args?.slice(0, 2)};
  return SEQUENCE.test(name) ? args?.[0] : undefined;
}

/** The type of `items[key]`. */
export function entryOf(items: Type): Type | undefined {
  return MAP.test(items.name) ? items.args?.[1] : itemOf(items);
}

/** The type of `std::get<position>(whole)`. */
export function tupleMemberOf({name, args}: Type, position: number): Type | undefined {
  return /^std::(pair|tuple|variant)$/.test(name) ? args?.[position] : undefined;
}

/** What a method gives. An iterator is used as a pointer is, so it counts as one. */
export function resultOfMethod(object: Type, method: string): Type | undefined {
  const pointerTo = (type: Type | undefined): Type | undefined =>
    type && qualify(type, type.pointers + 1, type.isConst);
  const [held] = object.args ?? [];
  if (object.name === 'std::weak_ptr') return method === 'lock' ? {...object, name: 'std::shared_ptr'} : undefined;
  if (object.name === 'std::reference_wrapper') return method === 'get' ? held : undefined;
  if (HOLDER.test(object.name))
    return /^(get|release)$/.test(method) ? pointerTo(held) : /^value(_or)?$/.test(method) ? held : undefined;
  if (/^(c?r?(begin|end)|find|(lower|upper)_bound|data)$/.test(method)) return pointerTo(itemOf(object));
  return /^(at|front|back|top|emplace_back)$/.test(method) ? entryOf(object) : undefined;
}

/** What a function gives that is told a type or a position: `std::static_pointer_cast<Layer>(p)`, `std::get<0>(pair)`. */
export function resultOfFunction(name: string, told: Type, given: Type | undefined): Type | undefined {
  if (/^std::(make_shared|\w+_pointer_cast)$/.test(name)) return {name: 'std::shared_ptr', pointers: 0, args: [told]};
  if (name === 'std::make_unique') return {name: 'std::unique_ptr', pointers: 0, args: [told]};
  if (name === 'std::any_cast') return given?.pointers ? qualify(told, told.pointers + 1, told.isConst) : told;
  if (name !== 'std::get' || told.isOpen) return undefined;
  return typeof told.value === 'number' ? given && tupleMemberOf(given, told.value) : told;
}
