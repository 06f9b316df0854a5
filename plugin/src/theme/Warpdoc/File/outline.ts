import type {Entry, FilePage, Frame} from 'docusaurus-plugin-warpdoc/client';

type Toc = NonNullable<Frame['toc']>;

const entriesOf = ({kernels, device, other}: FilePage): Entry[] => kernels.concat(device, other);
/** Without the overloads after the first: `[2/3]` and `[3/3]`. */
const firstsOf = (entries: Entry[] = []): Entry[] => entries.filter(({overload = '[1/'}) => overload.startsWith('[1/'));

/** The page's table of contents with each class's methods, or for the source view, its definitions in their order. */
export default function outlineOf(page: FilePage, showsSource: boolean): Toc {
  const toItem = ({anchor, name, lines}: Entry, level: number): Toc[number] => ({
    id: showsSource ? `L${lines[0]}` : anchor,
    text: name,
    level,
  });
  const methodsOf = (entry: Entry | undefined): Toc => firstsOf(entry?.members).map((member) => toItem(member, 5));
  if (showsSource)
    return entriesOf(page)
      .sort((a, b) => a.lines[0] - b.lines[0])
      .flatMap((entry) => [toItem(entry, 4), ...methodsOf(entry)]);
  const byAnchor = new Map(entriesOf(page).map((entry) => [entry.anchor, entry]));
  return (page.toc ?? []).flatMap((item) => [item, ...methodsOf(byAnchor.get(item.id))]);
}
