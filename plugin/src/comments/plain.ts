import type {Doc} from '../model/doc.js';
import {Composer} from './markdown.js';
import {holdBareCode, holdCodeAndMath, holdIndentedCode} from './markdown-code.js';

const WRAP_WIDTH = 64;
/** A longer line was not wrapped, and says nothing of where the others were. */
const WIDEST_MARGIN = 120;

/** Plain comments are often a statement per line. A line that stops short of the margin ends on purpose. */
export function keepLineBreaks(source: string, composer: Composer): string {
  const lines = source.split('\n');
  const widths = lines.map((line) => composer.asWritten(line).length).filter((length) => length <= WIDEST_MARGIN);
  const width = widths.reduce((widest, length) => Math.max(widest, length), WRAP_WIDTH);
  let heading = '';
  return lines
    .map((line, i) => {
      if (!/^ {4}\s*\S/.test(line)) heading = line;
      const next = lines[i + 1]?.trim();
      if (!next || !line.trim() || /^([-*+|#]|\d+[.)])/.test(next) || /^[|#]/.test(line)) return line;
      const isLabelled = /^\w+(, ?\w+)* ?[:=] /.test(next);
      // An indented line is code, unless it is a row such as `points: [B, 3]` right below its heading.
      if (line.startsWith('    ') && !(isLabelled && heading.trim())) return line;
      const short = composer.asWritten(line).length + next.search(/\s|$/) < width * 0.8;
      // `./softmax 3` is a command to run.
      return short || isLabelled || next.startsWith('./') ? line + composer.hold({type: 'break'}, '') : line;
    })
    .join('\n');
}

/** Reads a comment that was not written for a documentation tool. */
export function readPlain(source: string): Doc {
  const composer = new Composer();
  // One line of words, as most are, has nothing to hold back.
  if (!/[\n`$*[]|__|^>/.test(source)) return {body: composer.blocks(source)};
  return {
    body: composer.blocks(
      keepLineBreaks(holdBareCode(holdIndentedCode(holdCodeAndMath(source, composer), composer), composer), composer),
    ),
  };
}
