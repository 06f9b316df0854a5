import {isForDebugging} from '../analyze/causes.js';
import type {Definition} from '../analyze/evaluate.js';
import type {Analysis} from '../analyze/index.js';
import {valuesOf} from '../analyze/launch-values.js';
import {unknownCallsOf} from '../analyze/unknown-calls.js';
import {signatureOf} from '../languages/cpp/link/signatures.js';
import {ownParamsOf} from '../languages/cpp/link/templates.js';
import type {Argument, Bound, Entity, Launch} from '../languages/program.js';
import {spaceOfType} from '../meaning/dialect.js';
import type {ExampleKernel} from '../meaning/example.js';
import {uniqueBy} from '../model/collections.js';
import {FEATURES, LAUNCH_SETTINGS} from '../model/constants.js';
import type {RefArgument, RefInstance, RefKernel, RefLaunch, RefUse, SymbolKey} from '../model/reference.js';
import type {Freezing} from './freezing.js';

const MAX_DEFINITIONS = 3;
/** A launch is shown from the first definition of its sizes, if that is this close. */
const MAX_LEAD_LINES = 8;

export function freezeUses(fn: Entity, {analysis, keyOf}: Freezing): RefUse[] {
  const traits = analysis.traitsOf(fn);
  return FEATURES.filter((feature) => traits.has(feature)).map((feature) => {
    const through: SymbolKey[] = [];
    const first = traits.get(feature)!;
    let cause = first;
    for (; cause.callee; cause = analysis.causesIn(cause.callee).get(feature)!) through.push(keyOf(cause.callee));
    const {name, line} = cause;
    return {
      feature,
      through,
      name,
      line,
      condition: first.condition?.text,
      isForDebugging: isForDebugging(first) || undefined,
    };
  });
}

function freezeArgument({text, isOpen, entity, parts}: Argument, keyOf: Freezing['keyOf']): RefArgument {
  return {
    text,
    isOpen: isOpen || undefined,
    symbol: entity && keyOf(entity),
    parts: parts?.map(([name, part]) => [name, freezeArgument(part, keyOf)]),
  };
}

/** An instance of which no argument is known tells nothing. */
function freezeInstances(kernel: Entity, {program, analysis, keyOf}: Freezing): RefInstance[] {
  const isTelling = ({isOpen, entity}: Argument): boolean => !isOpen || entity !== undefined;
  const instances = program.instances.of(kernel).filter(({args}) => args.some(isTelling));
  return uniqueBy(instances, ({args}) => args.map(({text}) => text).join()).map((instance) => ({
    args: instance.args.map((arg) => freezeArgument(arg, keyOf)),
    uses: instance.isFollowed ? analysis.usesOf(instance.fn) : undefined,
    sharedBytes: instance.isFollowed ? analysis.memoryOf(instance.fn).sharedBytes : undefined,
    threadsPerBlock: analysis.threadsOf(instance),
  }));
}

function toExampleKernel(kernel: Entity, analysis: Analysis): ExampleKernel {
  const {dialect, launchBounds = ''} = kernel;
  const [bound] = /^[\w:]+(?=,|$)/.exec(launchBounds) ?? [];
  return {
    ...kernel,
    path: kernel.unit.path,
    isNested: kernel.owner !== undefined,
    params: kernel.params!.map((param, i) => ({
      ...param,
      access: analysis.accessOf(kernel, i),
      inferredType: analysis.inferredTypeOf(kernel, i),
      space: spaceOfType(dialect, param.type),
    })),
    tuned: kernel.tuning?.columns ?? [],
    axes: analysis.axesOf(kernel),
    maxThreads: bound
      ? Number(bound) || analysis.evaluator.numberOf({expr: {op: 'name', name: bound}}, kernel)
      : undefined,
    exactBlock:
      dialect.hasExactBounds && /^[\d, ]+$/.test(launchBounds) ? launchBounds.split(',').map(Number) : undefined,
    dynamicShared: analysis.memoryOf(kernel).allocations.find(({space}) => space === 'dynamic-shared'),
  };
}

export function freezeKernel(kernel: Entity, freezing: Freezing): RefKernel {
  const {program, analysis, keyOf} = freezing;
  const {allocations, variables, sharedBytes} = analysis.memoryOf(kernel);
  const runner = analysis.runnerOf(kernel);
  return {
    through: runner?.name,
    library: runner?.library,
    isTrampoline: analysis.isTrampoline(kernel) || undefined,
    hasGridStride: analysis.traitsOf(kernel).has('grid-stride'),
    templateParams: ownParamsOf(kernel).map(({name}) => name),
    instances: freezeInstances(kernel, freezing),
    hasMoreInstances: program.instances.isPartial(kernel) || undefined,
    resources: freezing.resources.byKernel.get(kernel) ?? [],
    allocations: allocations.map(({space, name, type, bytes, within, line}) => ({
      space,
      name,
      type,
      bytes,
      within: keyOf(within),
      line,
    })),
    variables: variables.map(keyOf),
    sharedBytes,
    twins: analysis.twinsOf(kernel).map(keyOf),
    operation: analysis.operations.get(kernel)?.name,
    covers: analysis.operations.get(kernel)?.covers ?? [],
    serves: analysis.operations.get(kernel)?.serves ?? [],
    unknownCalls: freezing.needsPage(kernel.unit) ? unknownCallsOf(kernel) : [],
    signatureKey: signatureOf(kernel),
    example: kernel.isDeclaration || runner ? undefined : kernel.dialect.example?.(toExampleKernel(kernel, analysis)),
  };
}

export function freezeLaunch(launch: Launch, {analysis, keyOf}: Freezing): RefLaunch {
  const {kernel, from, via, call, isAmbiguous, settings} = launch;
  const behind = (value: Bound | undefined): Definition[] => (value ? analysis.evaluator.definitionsBehind(value) : []);
  const nearby = Object.values(settings)
    .flatMap(behind)
    .filter(({within, line}) => within === from && line >= call.line - MAX_LEAD_LINES);
  const definitions = [settings.range, settings.grid, settings.block, settings.sharedMemory].flatMap((value) =>
    behind(value)
      // `threads = 256` adds nothing to "threads, 256 threads".
      .filter(({name, expr}) => name !== value!.text || expr.op !== 'literal')
      .slice(0, MAX_DEFINITIONS),
  );
  return {
    kernel: keyOf(kernel),
    from: keyOf(from),
    via: via && keyOf(via),
    isAmbiguous,
    isUntraced: launch.runner?.isUntraced,
    line: call.line,
    lines: [Math.min(call.line, ...nearby.map(({line}) => line)), call.endLine ?? call.line],
    settings: Object.fromEntries(
      LAUNCH_SETTINGS.filter((setting) => settings[setting]).map((setting) => [
        setting,
        {
          text: settings[setting]!.text,
          extents: setting === 'stream' || setting === 'range' ? undefined : analysis.extentsOf(launch, setting),
        },
      ]),
    ),
    threadsPerBlock: analysis.threadsPerBlock(launch),
    values: valuesOf(launch, analysis.evaluator),
    definitions: uniqueBy(definitions, ({name}) => name).map(({name, text, within, line}) => ({
      name,
      text,
      file: within.unit.index,
      line,
    })),
  };
}
