/** The summaries of device code, and the calls between them. */
import type {Condition} from '../facts/conditions.js';
import {eventsOf, type Summary} from '../flow/summary.js';
import type {Edge, Program} from '../link/program.js';
import {isGeneric, type Entity} from '../meaning/entity.js';
import {groupBy, memoize} from '../model/collections.js';
import type {Access} from '../model/types.js';
import {accessesIn, mergeAccess, type Accesses} from './access.js';

export interface Link {
  callee: Summary;
  line: number;
  condition?: Condition;
  /** All the overloads that the call may reach, if which is not known. */
  rivals: Summary[];
}

/** Following an instance in full costs far more than its outline. */
const MOST_COMPARED_INSTANCES = 32;

export class DeviceCode {
  private readonly references: Map<Entity, Edge[]>;

  constructor(private readonly program: Program) {
    this.references = groupBy(
      program.edges.filter(
        // What a function's decorators name is host code.
        ({isReference, isAmbiguous, from, to, line}) =>
          isReference && !isAmbiguous && (line >= from.line || !from.decorators) && program.roleOf(to) !== 'kernel',
      ),
      ({from}) => from,
    );
  }

  /** A function as it is written. */
  readonly of = memoize((fn: Entity): Summary => this.program.flow.summaryOf(this.program.scopeOf(fn), 'device'));

  /** What it calls, and the functions that it names without being seen to call them. */
  readonly linksOf = memoize((summary: Summary): Link[] => {
    const calls = eventsOf(summary, 'call');
    const guesses = groupBy(
      calls.filter(({isAmbiguous}) => isAmbiguous),
      ({site}) => site.call,
    );
    const called = calls.map(({summary: callee, site: {call}, isAmbiguous}) => ({
      callee,
      line: call.line,
      condition: call.condition,
      rivals: isAmbiguous ? guesses.get(call)!.map((guess) => guess.summary) : [],
    }));
    const named =
      this.references.get(summary.scope.fn)?.filter(({to}) => !calls.some((call) => call.summary.scope.fn === to)) ??
      [];
    return [...called, ...named.map(({to, line}) => ({callee: this.of(to), line, rivals: []}))];
  });

  /** Where a template's text leaves an access open, its instances are followed in full, if they are few. */
  readonly fewInstancesOf = memoize((fn: Entity): Summary[] => {
    const all = this.allInstancesOf(fn);
    return all.length > MOST_COMPARED_INSTANCES
      ? []
      : all.map((summary) =>
          summary.side === 'device' ? summary : this.program.flow.summaryOf(summary.scope, 'device'),
        );
  });

  /** Where a template's text leaves an access open, its instances may agree on one. */
  settle(fn: Entity, ask: (accesses: Accesses) => Access | undefined): Access | undefined {
    return (
      fn.body &&
      (ask(accessesIn(this.of(fn))) ??
        mergeAccess(this.fewInstancesOf(fn).map((instance) => ask(accessesIn(instance)))))
    );
  }

  /** A template's instances, if they are all known and followed. Otherwise none. */
  allInstancesOf(fn: Entity): Summary[] {
    const summaries =
      isGeneric(fn) && !this.program.gaps.instances.has(fn)
        ? this.program.instancesOf(fn).map(({summary}) => summary)
        : [];
    return summaries.every((summary) => summary !== undefined) ? summaries : [];
  }
}
