import {spellArchitectures} from '../analyze/architectures.js';
import {findBuildMacros} from '../analyze/build-macros.js';
import {extentsOfSetting, threadsPerBlock} from '../analyze/extents.js';
import {argumentsBehind, fieldsBehind, gettersBehind, settersBehind, type Source} from '../analyze/launch-sources.js';
import {assignmentsTo, assignmentsWithin, definitionsBehind, valuesOf} from '../analyze/launch-values.js';
import {countInvocations} from '../analyze/local-size.js';
import {signatureOf} from '../languages/cpp/link/signatures.js';
import {ownParamsOf} from '../languages/cpp/link/templates.js';
import {isTelling} from '../link/instances.js';
import type {Argument, Launch} from '../link/program.js';
import {optionsOf} from '../meaning/choices.js';
import {spaceOfType} from '../meaning/dialect.js';
import type {Entity} from '../meaning/entity.js';
import type {ExampleKernel} from '../meaning/example.js';
import {numberOf, textOf} from '../meaning/fold.js';
import {type Operand, type Value} from '../meaning/values.js';
import {agreed, uniqueBy} from '../model/collections.js';
import {FEATURES, LAUNCH_SETTINGS} from '../model/constants.js';
import type {
  RefArgument,
  RefInstance,
  RefKernel,
  RefLaunch,
  RefSetting,
  RefUse,
  SymbolKey,
} from '../model/reference.js';
import type {LaunchSetting} from '../model/types.js';
import {freezeCompiled, shapesOf} from './compiled.js';
import type {Freezing} from './freezing.js';
import {toGridFormula} from './grid-formula.js';
import {readingOf} from './shaders.js';
import {nicknamesOf} from './titles.js';

/** Each setting is shown with so many of the definitions that it rests on. */
const MAX_DEFINITIONS = 8;
/** A launch is shown from the first definition of its sizes, if that is this close. */
const MAX_LEAD_LINES = 8;

export function freezeUses(fn: Entity, {program, analysis, keyOf}: Freezing): RefUse[] {
  const traits = analysis.traitsOf(fn);
  return analysis.usesIn(traits).map((feature) => {
    const through: SymbolKey[] = [];
    const first = traits.get(feature)!;
    let cause = first;
    for (; cause.callee; cause = analysis.causesIn(cause.callee).get(feature)!)
      through.push(keyOf(cause.callee.scope.fn));
    const {name, line} = cause;
    const {condition} = first;
    const architectures = condition && spellArchitectures(condition, fn, program);
    return {feature, through, name, line, condition: condition?.text, architectures};
  });
}

function freezeArgument(
  {text, isOpen, isExact, value, entity, parts}: Argument,
  keyOf: Freezing['keyOf'],
): RefArgument {
  return {
    text,
    isOpen: isOpen || undefined,
    isExact: isExact || undefined,
    value,
    symbol: entity && keyOf(entity),
    parts: parts?.map(([name, part]) => [name, freezeArgument(part, keyOf)]),
  };
}

function freezeInstances(kernel: Entity, {program, analysis, keyOf}: Freezing): RefInstance[] {
  const instances = program.functorInstances.get(kernel) ?? program.instancesOf(kernel).filter(isTelling);
  return uniqueBy(instances, ({args}) => args.map(({text}) => text).join()).map(({args, summary, launches}) => ({
    args: args.map((arg) => freezeArgument(arg, keyOf)),
    shapes: shapesOf(launches),
    uses: summary && analysis.usesIn(analysis.causesIn(summary)),
    sharedBytes: summary && analysis.memoryIn(summary).sharedBytes,
    threadsPerBlock: agreed(launches.map(threadsPerBlock)),
  }));
}

function toExampleKernel(kernel: Entity, {program, analysis}: Freezing): ExampleKernel {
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
    tuned: program.tunings.get(kernel)?.columns ?? [],
    axes: analysis.axesOf(kernel),
    maxThreads: bound
      ? Number(bound) || numberOf(program.flow.evaluate({op: 'name', name: bound}, program.scopeOf(kernel)).value)
      : undefined,
    exactBlock:
      dialect.hasExactBounds && /^[\d, ]+$/.test(launchBounds) ? launchBounds.split(',').map(Number) : undefined,
    dynamicShared: analysis.memoryOf(kernel).allocations.find(({space}) => space === 'dynamic-shared'),
  };
}

export function freezeKernel(kernel: Entity, freezing: Freezing): Omit<RefKernel, 'twins'> {
  const {analysis, keyOf} = freezing;
  const {allocations, variables, sharedBytes} = analysis.memoryOf(kernel);
  const runner = analysis.runnerOf(kernel);
  return {
    through: runner?.name,
    library: runner?.library,
    nicknames: nicknamesOf(kernel, freezing.program),
    isTrampoline: analysis.isTrampoline(kernel) || undefined,
    hasGridStride: analysis.traitsOf(kernel).has('grid-stride'),
    mayUse: FEATURES.filter((feature) => analysis.doubtsOf(kernel).some((doubt) => doubt.feature === feature)),
    templateParams: ownParamsOf(freezing.program.functorInstances.has(kernel) ? kernel.owner! : kernel).map(
      ({name}) => name,
    ),
    instances: freezeInstances(kernel, freezing),
    compiled: freezeCompiled(kernel, freezing),
    resources: [],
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
    buildMacros: kernel.bindings && findBuildMacros(kernel, analysis.functionsRunBy(kernel), freezing.program),
    signatureKey: signatureOf(kernel),
    example: kernel.isDeclaration || runner ? undefined : kernel.dialect.example?.(toExampleKernel(kernel, freezing)),
  };
}

/** A shader sets its own block. */
function threadsOf(launch: Launch, freezing: Freezing): number | undefined {
  const [kernel, {program}] = readingOf(launch.kernel, freezing);
  return kernel.localSizes ? countInvocations(kernel, program) : threadsPerBlock(launch);
}

function freezeSetting(launch: Launch, setting: LaunchSetting): RefSetting {
  const own = launch.settings[setting]!;
  const {text, value} = own;
  const extents = setting === 'stream' || setting === 'range' ? undefined : extentsOfSetting(launch, setting);
  const words = [text, ...definitionsBehind(own).flatMap((one) => (one.name === text ? one.text : []))].join(' ');
  return {
    text,
    extents,
    formula:
      setting === 'grid' && !extents && !launch.settings.rank ? toGridFormula(own, words, launch.from) : undefined,
    isUndefined: (value.kind === 'outside' && setting !== 'stream' && /^[A-Z][A-Z_\d]+$/.test(text)) || undefined,
  };
}

/** After `if warps is None: warps = 4`, the parameter may still hold what the caller gave. */
function asGiven(setting: Operand | undefined, within: Entity): Source[] {
  const isOwn = (option: Value): boolean =>
    option.kind === 'input' &&
    option.isArgument &&
    option.root.kind === 'argument' &&
    option.root.name === setting!.text;
  return setting?.value.kind === 'choice' && assignmentsTo(setting).length > 0 && optionsOf(setting.value).some(isOwn)
    ? [{name: setting.text, text: '<as given>', line: within.line, within}]
    : [];
}

export function freezeLaunch(launch: Launch, freezing: Freezing): RefLaunch {
  const {keyOf} = freezing;
  const {kernel, from, via, call, isAmbiguous, settings} = launch;
  const nearby = Object.values(settings)
    .flatMap(definitionsBehind)
    .filter(({within, line}) => within === from && line <= call.line && line >= call.line - MAX_LEAD_LINES);
  const definitions = [settings.range, settings.grid, settings.block, settings.sharedMemory].flatMap((value) => {
    const assignments = assignmentsTo(value);
    if (assignments.length > 1 || assignments[0]?.name.includes('.')) return [...asGiven(value, from), ...assignments];
    // `threads = 256` adds nothing to "threads, 256 threads".
    const plain = definitionsBehind(value)
      .filter(({name, text, isLiteral}) => name !== text && (name !== value!.text || !isLiteral))
      .slice(0, MAX_DEFINITIONS);
    return [...asGiven(value, from), ...assignmentsWithin(value), ...plain];
  });
  const given = argumentsBehind(launch, freezing.program);
  return {
    kernel: keyOf(kernel),
    from: keyOf(from),
    via: via && keyOf(via),
    isAmbiguous,
    isUntraced: launch.isUntraced,
    label: textOf(settings.label?.value)?.trim(),
    line: call.line,
    lines: [Math.min(call.line, ...nearby.map(({line}) => line)), call.endLine ?? call.line],
    settings: Object.fromEntries(
      LAUNCH_SETTINGS.filter((setting) => settings[setting]).map((setting) => [
        setting,
        freezeSetting(launch, setting),
      ]),
    ),
    threadsPerBlock: threadsOf(launch, freezing),
    values: valuesOf(launch),
    definitions: uniqueBy(
      [
        ...definitions,
        ...fieldsBehind(launch, freezing.program),
        ...gettersBehind(launch, freezing.program),
        ...given,
        ...settersBehind(launch, freezing.program).filter(({name}) => !given.some((one) => one.name === name)),
      ],
      ({name, text}) => `${name} = ${text}`,
    ).map(({name, text, within, line}) => ({
      name,
      text,
      file: within.unit.index,
      line,
      condition: (
        within.body?.locals.find((local) => local.name === name && local.line === line) ??
        (within.kind === 'function' ? undefined : within)
      )?.condition?.text,
    })),
  };
}
