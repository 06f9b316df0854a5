import {compareText, groupBy, reachable, unique} from '../model/collections.js';
import {LAUNCH_SETTINGS} from '../model/constants.js';
import {splitName} from '../model/ids.js';
import type {Model, ModelLaunch, ModelSymbol} from '../model/types.js';
import {matchSymbols} from './match.js';

export type ChangeKind =
  'added' | 'removed' | 'renamed' | 'moved' | 'signature' | 'launch' | 'features' | 'value' | 'body' | 'docs';

export type Place = Pick<ModelSymbol, 'id' | 'kind' | 'name' | 'role' | 'file' | 'line' | 'url'>;

export interface Detail {
  what: ChangeKind;
  before: string;
  after: string;
}

export interface Change {
  before?: Place;
  after?: Place;
  what: ChangeKind[];
  /** Code that uses it may have to change. */
  breaking?: boolean;
  details?: Detail[];
  /** For a device function: the kernels that reach it. */
  affects?: Place[];
}

const ROLE_ORDER = ['kernel', 'device', 'host-device', 'host', undefined];

/** Text without what reformatting changes: spaces, trailing commas and the kind of quotes. */
const essence = (text: string): string =>
  text
    .replace(/\s+/g, '')
    .replace(/,(?=[)\]}])/g, '')
    .replaceAll("'", '"');

function toPlace({id, kind, name, role, file, line, url}: ModelSymbol): Place {
  return {id, kind, name, role, file, line, url};
}

function partsOfSignature({file, role, template, params = [], returns, type, aliases = []}: ModelSymbol): string[] {
  const list = params.map((param) =>
    [
      ...(/\.py$/i.test(file) ? [param.name + (param.type ? ':' : ''), param.type] : [param.type, param.name]),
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

function spellLaunch(launch: ModelLaunch): string {
  const {block, threadsPerBlock} = launch;
  const count = threadsPerBlock && String(threadsPerBlock) !== block ? ` = ${threadsPerBlock}` : '';
  return LAUNCH_SETTINGS.flatMap((setting) =>
    launch[setting] ? `${setting} ${launch[setting]}${setting === 'block' ? count : ''}` : [],
  ).join(', ');
}

function spellTuning({tuning}: ModelSymbol): string[] {
  const rows =
    tuning?.rows.map((row) => row.flatMap((cell, i) => (cell ? `${tuning.columns[i]}=${cell}` : [])).join(', ')) ?? [];
  return [...rows, ...(tuning?.keys.map((key) => `tuned by ${key}`) ?? [])];
}

/** One model, indexed for comparing. */
class Side {
  private readonly launches: Map<string, ModelLaunch[]>;
  private readonly callers: Map<string, Model['calls']>;
  private readonly symbols: Map<string, ModelSymbol>;
  private readonly members: Map<string, ModelSymbol[]>;

  constructor(model: Model) {
    this.members = groupBy(
      model.symbols.filter(({kind}) => kind === 'field' || kind === 'enumerator'),
      ({file, name}) => `${file} ${splitName(name)[0]}`,
    );
    this.launches = groupBy(model.launches, ({kernel}) => kernel);
    this.symbols = new Map(model.symbols.map((symbol) => [symbol.id, symbol]));
    this.callers = groupBy(
      model.calls.filter(({ambiguous}) => !ambiguous),
      ({to}) => to,
    );
  }

  /** What each kind of change looks at, as items that are compared as sets. A fact counts if both know it. */
  aspectsOf(symbol: ModelSymbol, other: ModelSymbol, otherSide: Side): [ChangeKind, string[]][] {
    const {
      id,
      name,
      file,
      launchBounds,
      uses = [],
      axes = [],
      sharedBytes,
      value,
      bodyHash,
      doc,
      params = [],
      returns,
    } = symbol;
    const [scope, short] = splitName(name);
    const [signature, rival] = [partsOfSignature(symbol), partsOfSignature(other)];
    const isReordered =
      signature.every((part) => rival.includes(part)) && rival.every((part) => signature.includes(part));
    const described = params.flatMap((param) =>
      (param.doc ?? param.direction) ? [param.direction, param.doc?.text] : [],
    );
    return [
      ['renamed', [short]],
      ['moved', [scope || 'global scope', file]],
      ['signature', isReordered ? [signature.slice(3).join(', ')] : signature],
      [
        'launch',
        [
          ...(this.launches.get(id) ?? []).map(spellLaunch),
          launchBounds ? `bounds ${launchBounds}` : '',
          ...spellTuning(symbol),
        ],
      ],
      [
        'features',
        [
          ...uses,
          ...(other.axes ? axes : []).map((axis) => `${axis} axis`),
          sharedBytes === undefined || other.sharedBytes === undefined ? '' : `${sharedBytes} shared bytes`,
        ],
      ],
      // The order of fields is their layout, and that of enumerators their values.
      [
        'value',
        [
          value ?? '',
          this.membersOf(symbol)
            .filter((member) => otherSide.membersOf(other).includes(member))
            .join(', '),
        ],
      ],
      ['body', [bodyHash ?? '']],
      ['docs', [[doc?.text, ...described, returns?.doc?.text].join('')]],
    ];
  }

  private membersOf({file, name}: ModelSymbol): string[] {
    return this.members.get(`${file} ${name}`)?.map((member) => splitName(member.name)[1]) ?? [];
  }

  kernelsReaching({id}: ModelSymbol): Place[] {
    const callersOf = (to: string): string[] => this.callers.get(to)?.map(({from}) => from) ?? [];
    return [...reachable([id], callersOf)]
      .flatMap((other) => this.symbols.get(other) ?? [])
      .filter(({role}) => role === 'kernel')
      .map(toPlace);
  }
}

function isBreaking(before: ModelSymbol, after: ModelSymbol): boolean {
  // Python callers may pass arguments by name, and import from the file.
  const isPython = /\.py$/i.test(after.file);
  const isKept = before.params?.every(({name, type = '', attributes, default: byDefault}, i) => {
    const param = after.params?.[i];
    return (
      param &&
      (isPython
        ? name === param.name
        : [type, `const ${type}`].some((kept) => essence(kept) === essence(param.type ?? '')) &&
          attributes === param.attributes) &&
      (!byDefault || param.default)
    );
  });
  const rest = (symbol: ModelSymbol): string =>
    essence(partsOfSignature({...symbol, role: undefined, params: [], aliases: []}).join());
  return (
    before.name !== after.name ||
    (isPython && before.file !== after.file) ||
    (before.role !== after.role && after.role !== 'host-device') ||
    isKept === false ||
    !!before.aliases?.some((alias) => !after.aliases?.includes(alias)) ||
    !!after.params?.slice(before.params?.length).some((param) => !param.default) ||
    rest(before) !== rest(after)
  );
}

function compare(before: ModelSymbol, after: ModelSymbol, old: Side, current: Side): Change[] {
  const aspects = current.aspectsOf(after, before, old);
  const only = (ours: string[], theirs: string[]): string =>
    unique(ours)
      .filter((item) => item && !theirs.some((other) => other === item || essence(other) === essence(item)))
      .join('; ');
  const found = old
    .aspectsOf(before, after, current)
    .map(([what, items], i): Detail => ({
      what,
      before: only(items, aspects[i]![1]),
      after: only(aspects[i]![1], items),
    }))
    .filter((detail) => detail.before || detail.after);
  if (found.length === 0) return [];
  const isDevice = after.role === 'device' || after.role === 'host-device';
  const changesCode = found.some(({what}) => what === 'body' || what === 'signature' || what === 'features');
  return [
    {
      before: toPlace(before),
      after: toPlace(after),
      what: found.map(({what}) => what),
      breaking: isBreaking(before, after) || undefined,
      details: found.filter(({what}) => what !== 'body' && what !== 'docs'),
      affects: isDevice && changesCode ? current.kernelsReaching(after) : undefined,
    },
  ];
}

export function subjectOf({before, after}: Change): Place {
  return (after ?? before)!;
}

/** What has changed among the symbols that have an entry on a page, kernels first. */
export function diffModels(before: Model, after: Model): Change[] {
  const matches = matchSymbols(before, after);
  const matched = new Set(matches.values());
  const [old, current] = [new Side(before), new Side(after)];
  const changes = [
    ...before.symbols.flatMap((symbol): Change[] => {
      const match = matches.get(symbol);
      if (!symbol.url && !match?.url) return [];
      return match
        ? compare(symbol, match, old, current)
        : [{before: toPlace(symbol), what: ['removed'], breaking: true}];
    }),
    ...after.symbols
      .filter((symbol) => symbol.url && !matched.has(symbol))
      .map((symbol): Change => ({after: toPlace(symbol), what: ['added']})),
  ];
  // A class that comes, goes or moves takes its members with it.
  const keyOf = (change: Change, name: string): string => `${change.what} ${subjectOf(change).file} ${name}`;
  const owners = new Set(
    changes
      .filter((change) => /^(class|enum) (added|removed|moved)$/.test(`${subjectOf(change).kind} ${change.what}`))
      .map((change) => keyOf(change, subjectOf(change).name)),
  );
  return changes
    .filter(
      (change) =>
        subjectOf(change).role === 'kernel' || !owners.has(keyOf(change, splitName(subjectOf(change).name)[0])),
    )
    .sort((one, other) => {
      const [a, b] = [subjectOf(one), subjectOf(other)];
      return ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role) || compareText(a.file, b.file) || a.line - b.line;
    });
}
