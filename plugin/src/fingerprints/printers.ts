/** Host functions that only write to the console, such as `void usage() { printf("…"); }`. No launch rests on one. */
import {hasStatement, type Call} from '../facts/body.js';
import {hasPointer, isMutableReference, isNamed, outlineOf} from '../facts/types.js';
import type {Program} from '../link/program.js';
import type {Entity} from '../meaning/entity.js';

const PRINTS = /^(std::)?(v?f?printf|f?puts|putchar|fflush)$/;
const QUERIES = /^(size|length|empty|c_str)$/;

function isPrinting({callee}: Call): boolean {
  return callee.op === 'member' ? QUERIES.test(callee.name) : callee.op === 'name' && PRINTS.test(callee.name);
}

export function isPrinter(fn: Entity, {roleOf}: Program): boolean {
  const {body, params = [], type, dialect, unit, span} = fn;
  if (!body || dialect.language.isDynamic || roleOf(fn) !== 'host' || !type || !isNamed(type, 'void')) return false;
  const mayBeSet = params.some(
    (param) => isMutableReference(param.type) || (hasPointer(param.type) && !outlineOf(param.type!).isConst),
  );
  return (
    !mayBeSet &&
    !body.assignedNames?.length &&
    body.calls.length > 0 &&
    body.calls.every(isPrinting) &&
    // `source << line` is no call, and may build a kernel's text.
    !unit.text.slice(...(span ?? [])).includes('<<') &&
    !hasStatement(body, 'throw') &&
    !hasStatement(body, 'unread')
  );
}
