/** A wrapper's launch is shown at its caller, where the names of the wrapper's parameters may mean something else. */
import type {Entity} from '../meaning/entity.js';
import type {Operand} from '../meaning/values.js';

const WORD = /(?<![\w.]|->|::)[A-Za-z_]\w*/g;
const NEEDS_NO_BRACKETS = /^([\w.:]|->)+(\([^()]*\))?$|^\([^()]*\)$/;

/** `dim3(rows, blocks)` is `dim3(end - start, 4)` for the call `each(end - start, 4, body)`. */
export function inCallersWords(setting: Operand, {params = [], body}: Entity, args: Operand[]): Operand {
  const used: Operand[] = [];
  const text = setting.text.replace(WORD, (word, at: number, whole: string) => {
    const position = params.findIndex(({name}) => name === word);
    const arg = body?.locals[position]?.isAssigned ? undefined : args[position];
    if (!arg?.text) return word;
    used.push(arg);
    const isItem = /[(,] ?$/.test(whole.slice(0, at)) && /^[),]/.test(whole.slice(at + word.length));
    return isItem || NEEDS_NO_BRACKETS.test(arg.text) ? arg.text : `(${arg.text})`;
  });
  return used.length > 0 ? {...setting, text, rests: [setting, ...used].flatMap(({rests = []}) => rests)} : setting;
}
