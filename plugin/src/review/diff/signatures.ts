import type {ModelParam, ModelSymbol} from '../../model/types.js';
import {differenceOf, essence, type Detail} from './change.js';
import type {SideDialect, Sides} from './side.js';

/** A library's macro for it may have been expanded or not. */
function plainTypeOf({type}: ModelParam): string | undefined {
  return type?.replace(/\b[A-Z]+_GRID_CONSTANT\b/, '__grid_constant__');
}

function partsOfSignature(symbol: ModelSymbol, isNameFirst: boolean): string[] {
  const {role, template, params = [], returns, type, aliases = []} = symbol;
  const list = params.map((param) =>
    [
      ...(isNameFirst ? [param.name + (param.type ? ':' : ''), param.type] : [plainTypeOf(param), param.name]),
      param.attributes,
      param.default && `= ${param.default}`,
    ]
      .filter(Boolean)
      .join(' '),
  );
  return [
    role ?? '',
    template ?? '',
    returns?.type ? `returns ${returns.type}` : (type ?? ''),
    ...list,
    ...aliases.map((alias) => `host name ${alias}`),
  ];
}

export function compareSignatures(
  before: ModelSymbol,
  after: ModelSymbol,
  {language: {isDynamic}}: SideDialect,
): Detail[] {
  // A call still compiles when two parameters of one type swap places, so that is called out on its own.
  const orderIn = ({params = []}: ModelSymbol, other: ModelSymbol): string =>
    params.flatMap(({name}) => (name && other.params?.some((param) => param.name === name) ? name : [])).join(', ');
  return [
    ...differenceOf('signature', partsOfSignature(before, isDynamic), partsOfSignature(after, isDynamic)),
    ...differenceOf('signature', [orderIn(before, after)], [orderIn(after, before)], 'order of parameters'),
  ];
}

export function isBreaking(
  before: ModelSymbol,
  after: ModelSymbol,
  {language: {isDynamic, isImported}}: SideDialect,
): boolean {
  // Python callers may pass arguments by name, and import from the file.
  const isKept = before.params?.every(({name, type = '', attributes, default: byDefault}, i) => {
    const param = after.params?.[i];
    return (
      param &&
      (isDynamic
        ? name === param.name
        : [type, `const ${type}`].some((kept) => essence(kept) === essence(param.type ?? '')) &&
          attributes === param.attributes) &&
      (!byDefault || param.default)
    );
  });
  // Nothing holds a Python function to its annotation of what it returns, and no caller has used a `void`.
  const isResultFree = isDynamic || (before.returns?.type ?? 'void') === 'void';
  const rest = ({returns, ...symbol}: ModelSymbol): string =>
    essence(
      partsOfSignature(
        {
          ...symbol,
          type: isDynamic ? undefined : symbol.type,
          returns: isResultFree ? undefined : returns,
          role: undefined,
          params: [],
          aliases: [],
        },
        isDynamic,
      ).join(),
    );
  return (
    before.name !== after.name ||
    (isImported && before.file !== after.file) ||
    (before.role !== after.role && after.role !== 'host-device') ||
    isKept === false ||
    !!before.aliases?.some((alias) => !after.aliases?.includes(alias)) ||
    !!after.params?.slice(before.params?.length).some((param) => !param.default && !param.variadic) ||
    rest(before) !== rest(after)
  );
}

/** Python's calls of `m.def("run", &run)` fail once `run` takes fewer parameters, or more with no `py::arg("n") = 1`, or one in another place. */
export function breaksOp(before: ModelSymbol, after: ModelSymbol, {current}: Sides): boolean {
  const more = (after.params?.length ?? 0) - (before.params?.length ?? 0);
  const hasDefaults = (op: ModelSymbol): boolean =>
    /("\)|"_a)\s*=/.test(
      current.linesOf(current.graph.pieceOf(op) ?? {file: op.file, lines: [op.line, op.line]})?.join(' ') ?? '',
    );
  const isShifted = !!before.params?.some(
    ({name}, i) => name && after.params?.some((own, j) => own.name === name && j !== i),
  );
  const ops =
    (more === 0 && !isShifted) || current.dialectOf(after).language.isDynamic ? [] : current.callersOf(after.id);
  return ops.some(
    (op) =>
      op.op &&
      !op.op.schema &&
      !current.dialectOf(op).language.isDynamic &&
      (more < 0 || isShifted || !hasDefaults(op)),
  );
}
