/** A launch's settings and the definitions that they rest on, with no step that a reader can be spared. */
import {compareText, groupBy} from '../model/collections.js';
import type {LaunchEdge} from '../model/reference-index.js';
import type {RefSetting} from '../model/reference.js';
import {AXES} from '../model/types.js';

type Sizes = Pick<LaunchEdge, 'settings' | 'definitions'>;

/** `grid`, where `grid = dim3(n, m)`, is shown as `dim3(n, m)`, or as that whole definition if something else speaks of the variable. */
function withoutPlainNames({settings, definitions}: Sizes): Sizes {
  const texts = [...Object.values(settings), ...definitions.map(({name, text}) => ({text: `${name} ${text}`}))];
  const words = texts.flatMap(({text}) => text.split(/\W+/));
  const isShared = (name: string): boolean => words.filter((word) => word === name).length > 2;
  const isOnly = (name: string): boolean => definitions.filter((one) => one.name.split('.')[0] === name).length === 1;
  const plain = definitions.filter(({name}) =>
    Object.values(settings).some(({text, extents}) => text === name && isOnly(name) && !(extents && isShared(name))),
  );
  const inPlace = Object.entries(settings).map(([setting, value]): [string, RefSetting] => {
    const own = plain.find(({name}) => name === value.text);
    return [setting, {...value, text: !own ? value.text : isShared(own.name) ? `${own.name} = ${own.text}` : own.text}];
  });
  return {settings: Object.fromEntries(inPlace), definitions: definitions.filter((one) => !plain.includes(one))};
}

/** After `grid.x = n; grid.y = m;`, the grid is shown as `(n, m)`, unless something else speaks of that variable. */
function withFieldsInPlace({settings, definitions}: Sizes): Sizes {
  const {grid} = settings;
  if (!grid?.text) return {settings, definitions};
  const names = (text: string): boolean => text.split(/\W+/).includes(grid.text);
  const own = definitions
    .filter(({name, text}) => names(name) || names(text))
    .sort((a, b) => compareText(a.name, b.name));
  const isWhole = own.length > 0 && own.every(({name, text}, i) => name === `${grid.text}.${AXES[i]}` && !names(text));
  if (!isWhole) return {settings, definitions};
  return {
    settings: {...settings, grid: {...grid, text: `(${own.map(({text}) => text).join(', ')})`}},
    definitions: definitions.filter((one) => !own.includes(one)),
  };
}

/** A dispatch macro defines one name at one place, with a value for each of its cases. */
function byCase(definitions: LaunchEdge['definitions']): LaunchEdge['definitions'] {
  const either = new Intl.ListFormat('en-GB', {type: 'disjunction'});
  return Array.from(groupBy(definitions, ({name, file, line}) => `${name} ${file} ${line}`).values(), (same) => ({
    ...same[0]!,
    text: same.every(({text}) => /^\w+$/.test(text))
      ? either.format(same.map(({text}) => text))
      : same.map(({text}) => text).join('; '),
  }));
}

/** `ROWS = TILE` and `TILE = (16)` are one line, `ROWS = TILE = 16`, unless something else speaks of `TILE`. */
function withNumbers({settings, definitions}: Sizes): Sizes['definitions'] {
  const byName = groupBy(definitions, ({name}) => name);
  const numberIn = (text: string): string | undefined => /^\d+$|(?<=^\()\d+(?=\)$)/.exec(text)?.[0];
  const numberNamed = (name: string): string | undefined =>
    byName.get(name)?.length === 1 ? numberIn(byName.get(name)![0]!.text) : undefined;
  const isStep = ({name, text}: Sizes['definitions'][number]): boolean =>
    byName.get(name)!.length === 1 && !!numberNamed(text);
  const steps = new Set(definitions.filter(isStep).map(({text}) => text));
  const words = [...Object.values(settings), ...definitions.filter((one) => !isStep(one))].flatMap(({text}) =>
    text.split(/\W+/),
  );
  return definitions
    .filter(({name}) => !steps.has(name) || words.includes(name))
    .map((one) => ({
      ...one,
      text: isStep(one) ? `${one.text} = ${numberNamed(one.text)}` : (numberIn(one.text) ?? one.text),
    }));
}

export function shortened(launch: Sizes): Sizes {
  const sizes = withFieldsInPlace(withoutPlainNames(launch));
  return {settings: sizes.settings, definitions: byCase(withNumbers(sizes))};
}
