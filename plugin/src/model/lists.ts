/** Splits text at the commas that lie outside all brackets. */
export function splitList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += '<([{'.includes(character) ? 1 : '>)]}'.includes(character) ? -1 : 0;
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return text.trim() ? parts.map((part) => part.trim()) : [];
}
