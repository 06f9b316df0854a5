import {LARGEST_TERM, optionsOf} from '../meaning/choices.js';
import {markedRoleOf, type Entity} from '../meaning/entity.js';
import {ATTRIBUTE, isText} from '../meaning/fold.js';
import type {Handle, Value} from '../meaning/values.js';
import {append, groupBy, highest, memoize, prefer, unique} from '../model/collections.js';
import {sharedFolders} from '../model/ids.js';

function spell(value: Value): string[] {
  if (value.kind === 'constant') return [`${value.value}`];
  if (value.kind === 'choice') return unique(optionsOf(value).flatMap(spell));
  const parts = value.kind === 'term' && value.operator === 'join' ? value.operands.map(spell) : [['*']];
  return parts.reduce((starts, ends) =>
    starts.flatMap((start) => (starts.length * ends.length > LARGEST_TERM ? ['*'] : ends).map((end) => start + end)),
  );
}

/** A handle's name as patterns, in which `*` is any part. One that starts with no word would fit any kernel. */
export function patternsOf(name: Value): string[] {
  return isText(name) ? unique(spell(name)).filter((pattern) => /^([^*]+$|\w{4})/.test(pattern)) : [];
}

/** `getattr(ext, f"{kind}_fw")` is `ext.*_fw`. A name with no word of its own would fit anything. */
export function attributePatternOf(value: Value): string | undefined {
  const [holder, name] = value.kind === 'term' && value.operator === ATTRIBUTE ? value.operands : [];
  const [only, other] = holder?.kind === 'outside' ? spell(name!) : [];
  return holder?.kind === 'outside' && !other && /^(?=.*\w)[\w*]+$/.test(only!) ? `${holder.name}.${only}` : undefined;
}

export function toRegExp(pattern: string): RegExp {
  return new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '\\w*')}$`);
}

/** `rope_*` stands for `rope_f32`. It does not for `rope_back_f32` too, if that is a longer kernel's name. */
function isVariantOf(name: string, pattern: string): boolean {
  const stem = pattern.replace(/_?\*.*/, '');
  return name.startsWith(stem) && !/_[a-z]{2,}(_|$)/.test(name.slice(stem.length).replace(/_impl$/, ''));
}

/** The kernels that host code asks for by name: `clCreateKernel(program, "scale", 0)`. */
export class KernelNames {
  private readonly byName = new Map<string, Entity[]>();

  constructor(functions: Entity[]) {
    for (const fn of functions)
      if (markedRoleOf(fn) === 'kernel' && !fn.definitions)
        for (const name of fn.aliases ?? [fn.name]) append(this.byName, name, fn);
  }

  private readonly fitting = memoize((pattern: string): Entity[] => {
    if (!pattern.includes('*')) return this.byName.get(pattern) ?? [];
    const fits = toRegExp(pattern);
    return unique([...this.byName].flatMap(([name, own]) => (fits.test(name) ? own : [])));
  });

  /** `*` in the pattern is any part of a name. Of namesakes, the nearest is meant. */
  find({dialects, near}: Handle, pattern: string): Entity[] {
    const own = pattern.replace(/<.*/, '').replace(/.*::/, '');
    const fitting = this.fitting(own).filter(
      ({dialect}) => dialects.includes(dialect) || (dialect.isHost && dialects.length > 0),
    );
    const kernels = own.includes('*') ? prefer(fitting, ({name}) => isVariantOf(name, own)) : fitting;
    return [...groupBy(kernels, ({name}) => name).values()].flatMap((namesakes) =>
      highest(
        prefer(
          prefer(namesakes, ({dialect}) => dialects.includes(dialect)),
          ({unit}) => unit === near,
        ),
        ({unit}) => sharedFolders(unit.path, near.path),
      ),
    );
  }
}
