/** Files by their index, at one bit each. Every file has sets of most others, which as `Set`s are slow to make. */
export class FileSet {
  private readonly bits: Int32Array;

  /** The `starts`, and all that `next` leads to from them. */
  constructor(starts: number[], next: number[][]) {
    this.bits = new Int32Array((next.length + 31) >> 5);
    const pending: number[] = [];
    for (let files: number[] | undefined = starts; files; files = pending.length > 0 ? next[pending.pop()!] : undefined)
      this.addAll(files, pending);
  }

  private addAll(files: number[], added: number[]): void {
    for (let i = 0; i < files.length; i++) {
      const file = files[i]!;
      if (this.has(file)) continue;
      this.bits[file >> 5]! |= 1 << file;
      added.push(file);
    }
  }

  has(file: number): boolean {
    return (this.bits[file >> 5]! & (1 << file)) !== 0;
  }

  /** In ascending order. */
  list(): number[] {
    const files: number[] = [];
    for (let word = 0; word < this.bits.length; word++)
      for (let bits = this.bits[word]!; bits !== 0; bits &= bits - 1)
        files.push(word * 32 + 31 - Math.clz32(bits & -bits));
    return files;
  }
}
