/** A line that starts as code does, such as `#include <x>` and `def f(`, or ends so, such as `n++;`, `if (n) {` and `float* out,`. */
const CODE_LINE =
  /^\s*(#\s*(include|define|if|ifdef|endif|else|pragma)\b|template\s*<|@\w+[.(]|def \w+\(|import \w+( as \w+)?$|from [\w.]+ import |print\(|__\w+__( \w+.*)?\(|[{}]\s*;?$|(public|protected|private):\s*$)|[\w)\]>]\s?;\s*(\/\/.*)?$|\)\s*\{$|^\s*(const )?[\w:]+ ?[*&]+ ?(__restrict__ )?\w+,$|^\s*(class|typename) \w+,\s*$/;
/** Five words in a row are prose, however the line ends: `Each block sums one row of a;`. */
const SENTENCE = /^\s*(\w+,? ){5}/;

const looksLikeCode = (line: string): boolean => CODE_LINE.test(line) && !SENTENCE.test(line);

/** Whether more than half of the lines look like code. If the first line does, just under half are enough. */
export function isCommentedOutCode(source: string): boolean {
  const lines = source.split('\n').filter((line) => line.trim());
  const codeLines = lines.filter(looksLikeCode).length;
  return codeLines > 0 && codeLines * 2 >= lines.length + (looksLikeCode(lines[0]!) ? -1 : 1);
}
