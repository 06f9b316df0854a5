/** Follows which file a build is compiling. Ninja prints a file's output right after its name, and a parallel `make` does not. */

const EXTENSION = String.raw`\.(?:cu|hip|cpp|cxx|cc|c)`;
/** CMake's and MSBuild's words for it, and cuobjdump's for the part of an archive. */
const NOTICES = [
  /\bBuilding (?:CUDA|HIP|NVCC \(Device\)) object (.+?)\.o(?:bj)?\s*$/,
  /\bCompiling CUDA source file (.+?)\.{3}\s*$/,
  /\b(?:Building|Compiling|member|identifier =)\s(?:.*[\s:])?([^\s:"'=]+\.(?:cu|hip))(?=\.o|\W*$|\s)/i,
];
const COMMAND = /\b(nvcc|hipcc)(\.exe)?"?\s|\bclang\S*\s.*(-x ?(cu|hip)|--(offload|cuda-gpu)-arch|\.(cu|hip)\b)/;
const ARGUMENT = new RegExp(
  String.raw`"([^"]+${EXTENSION})"|'([^']+${EXTENSION})'|(?<=\s)((?:\\ |[^\s"'=])+${EXTENSION})(?=\s|$)`,
  'i',
);

/** A log may come from Windows, so either slash ends a folder. */
export const sourceNameOf = (source: string): string => source.replace(/.*[/\\]/, '');

export class Compilations {
  /** The last command was one for relocatable code. */
  isRelocatable = false;
  private readonly all: string[] = [];
  private last: {sources: string[]; isNotice: boolean} | undefined;
  private hasOutput = true;
  private isParallel = false;

  read(line: string): void {
    const isCommand = COMMAND.test(line);
    const source = isCommand
      ? ARGUMENT.exec(line)?.slice(1).find(Boolean)?.replaceAll('\\ ', ' ')
      : NOTICES.map((notice) => notice.exec(line)?.[1]).find(Boolean);
    if (!source) return;
    if (isCommand) this.isRelocatable = /\s(-dc|--device-c|(-rdc|--relocatable-device-code)[= ]true)\b/.test(line);
    // A verbose build prints the command after its notice.
    const isSame =
      isCommand &&
      this.last?.isNotice &&
      !this.hasOutput &&
      sourceNameOf(this.last.sources[0]!) === sourceNameOf(source);
    // Two files in a row with no output between them mean a parallel build, unless Ninja's `[3/20]` keeps the order.
    this.isParallel ||= !isSame && !this.hasOutput && !/\[\d+\/\d+\]/.test(line);
    this.last = {sources: [source], isNotice: !isCommand};
    this.hasOutput = false;
    this.all.push(source);
  }

  /** The files that the output at hand may come from. */
  sources(): string[] {
    this.hasOutput = true;
    return this.isParallel ? this.all : (this.last?.sources ?? []);
  }
}
