import type {Unit} from '../link/program.js';
import {compareText} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf} from '../model/doc.js';
import {fileNameOf, folderOf} from '../model/ids.js';
import type {PageContext} from './context.js';
import type {FolderPage, SidebarItem} from './props.js';

export interface Folder {
  path: string;
  folders: Folder[];
  units: Unit[];
  /** The files in it and below it. */
  all: Unit[];
}

export function kernelsIn(units: Unit[]): number {
  return units.reduce(
    (count, {entities}) =>
      count + entities.filter(({role, definitions, url}) => role === 'kernel' && url && !definitions).length,
    0,
  );
}

/** Every folder that has a page, the root first. */
export function toFolders(units: Unit[]): Folder[] {
  const folders = new Map<string, Folder>();
  const folderAt = (path: string): Folder => {
    if (!folders.has(path)) {
      const parent = path ? folderAt(folderOf(path)) : undefined;
      folders.set(path, {path, folders: [], units: [], all: []});
      parent?.folders.push(folders.get(path)!);
    }
    return folders.get(path)!;
  };
  folderAt('');
  for (const unit of [...units].sort((a, b) => compareText(a.path.toLowerCase(), b.path.toLowerCase()))) {
    folderAt(folderOf(unit.path)).units.push(unit);
    for (let path = unit.path; path;) folderAt((path = folderOf(path))).all.push(unit);
  }
  return [...folders.values()];
}

export function toFolderPage({path, folders, units, all}: Folder, context: PageContext): FolderPage {
  return {
    title: path ? fileNameOf(path) : 'Files',
    description: `${plural(all.length, 'file')} with ${plural(kernelsIn(all), 'kernel')}`,
    crumbs: context.crumbsTo(folderOf(path)),
    intro: context.prose(context.content.introOf(path)),
    items: [
      ...folders.map((folder) => ({
        text: fileNameOf(folder.path),
        href: context.href(context.folderUrl(folder.path)),
        isFolder: true,
        summary: plural(folder.all.length, 'file'),
        kernels: kernelsIn(folder.all),
      })),
      ...units.map((unit) => ({
        ...context.linkToFile(unit),
        text: fileNameOf(unit.path),
        note: unit.dialect.label,
        isFolder: false,
        summary: summaryOf(unit.doc?.body),
        kernels: kernelsIn([unit]),
      })),
    ],
  };
}

export function toSidebarItems({folders, units}: Folder, context: PageContext): SidebarItem[] {
  return [
    ...folders.map((folder): SidebarItem => ({
      type: 'category',
      label: fileNameOf(folder.path),
      href: context.href(context.folderUrl(folder.path)),
      items: toSidebarItems(folder, context),
      collapsible: true,
      collapsed: true,
    })),
    ...units.map((unit): SidebarItem => ({
      type: 'link',
      label: fileNameOf(unit.path),
      href: context.href(unit.url!),
      className: kernelsIn([unit]) > 0 ? 'wd-has-kernels' : undefined,
    })),
  ];
}
