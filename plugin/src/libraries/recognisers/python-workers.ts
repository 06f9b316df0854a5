import {PYTHON} from '../../meaning/language-traits.js';
import {itemsOf} from '../../meaning/parts.js';
import {keywordIn, NOT_KNOWN, operand, type Operand} from '../../meaning/values.js';
import type {LibraryCall, Outcome, Recogniser} from './recogniser.js';

// Read against PyTorch's `multiprocessing/spawn.py`.

/** `given` is the tuple of the function's arguments, which follow `first`. */
function start(callee: Operand | undefined, given: Operand | undefined, first: Operand[] = []): Outcome | undefined {
  const params = callee?.value.kind === 'function' ? (callee.value.overloads[0]!.params ?? []) : [];
  const items = given ? itemsOf(given.value) : [];
  const args = items ? [...first, ...items] : params.map(() => operand(NOT_KNOWN));
  return callee && {callsApart: {callee, args}};
}

/** `Thread(target=serve, args=(queue,))` */
function startWorker(call: LibraryCall): Outcome | undefined {
  const target = call.args[1] ?? keywordIn(call, 'target');
  return start(target, keywordIn(call, 'kwargs') ? operand(NOT_KNOWN) : keywordIn(call, 'args'));
}

/** `spawn(train, args=(config,))` gives each process its rank first. */
function spawn(call: LibraryCall): Outcome | undefined {
  return start(call.args[0] ?? keywordIn(call, 'fn'), call.args[1] ?? keywordIn(call, 'args'), [operand(NOT_KNOWN)]);
}

/** A thread or a process is taken to run its function where it is made. */
export const pythonWorkers: Recogniser = {
  id: 'python-workers',
  language: PYTHON,
  isGeneral: true,
  calls: [
    [/^(threading\.Thread|(torch\.)?multiprocessing\.(get_context\.)?Process)$/, startWorker],
    [/^torch\.multiprocessing\.(spawn|start_processes)$/, spawn],
  ],
};
