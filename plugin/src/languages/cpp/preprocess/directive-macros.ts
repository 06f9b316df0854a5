/** A portable code has one macro for a directive, which each build defines for its own dialect or for the CPU. */
import {DIALECTS} from '../../../libraries/index.js';
import {groupBy} from '../../../model/collections.js';
import type {Macro} from './definition.js';
import {spell, type Token} from './tokens.js';

interface Written {
  macro: Macro;
  prefix: string;
  isCompute: boolean;
  /** The call that writes the directive, if the macro starts with it. */
  lead?: Token[];
}

const PATTERNS = DIALECTS.flatMap(({directives: rules}) =>
  rules ? {rules, start: new RegExp(`(?<![a-z])${rules.prefix}[ ("]+(?=[a-z])`, 'i')} : [],
);

function leadingCall(body: Token[]): Token[] {
  let depth = 0;
  const end = body.findIndex(({text}, i) => (depth += Number(text === '(') - Number(text === ')')) === 0 && i > 0);
  return body[1]?.text === '(' ? body.slice(0, end + 1) : [];
}

/** `_Pragma("omp target")`, `PRAGMA(omp target)` and `OMP(target)` all write one. */
function directiveIn(macro: Macro): Written[] {
  const text = spell(macro.body);
  return PATTERNS.flatMap(({rules: {prefix, compute}, start}) => {
    const found = start.exec(text);
    if (!found) return [];
    const lead = leadingCall(macro.body);
    const isCompute = compute.test(text.slice(found.index + found[0].length));
    return {macro, prefix, isCompute, lead: start.test(spell(lead)) ? lead : undefined};
  });
}

/** Of rival definitions that write directives: one for the GPU, with the other dialects' directives before it. */
export function joinDirectives(rivals: Macro[]): Macro | undefined {
  const all = rivals.flatMap(directiveIn).sort((a, b) => Number(b.isCompute) - Number(a.isCompute));
  const [chosen, ...others] = Array.from(groupBy(all, ({prefix}) => prefix).values(), ([best]) => best!);
  if (!chosen || (!chosen.isCompute && others.length === 0)) return undefined;
  const {params = [], body} = chosen.macro;
  const leads = others.flatMap(({macro, lead = []}) =>
    chosen.lead && (macro.params ?? []).length === params.length
      ? lead.map((token) => ({...token, text: params[macro.params?.indexOf(token.text) ?? -1] ?? token.text}))
      : [],
  );
  return {...chosen.macro, body: [...leads, ...body]};
}
