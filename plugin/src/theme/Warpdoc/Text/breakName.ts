/** The parts of a name or an expression, between which a line may break: after `::`, `_` and other signs, and before a capital. */
export default function breakName(text: string, longest: number): string[] {
  return text
    .split(/(?<= )/)
    .flatMap((word) => (word.length <= longest ? word : word.match(/[^]{8,}?(?:::|[_./<(*,]+|[a-z](?=[A-Z]))|[^]+/g)!));
}
