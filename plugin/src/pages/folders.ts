import {compareText} from '../model/collections.js';
import {plural} from '../model/diagnostics.js';
import {summaryOf} from '../model/doc.js';
import {fileNameOf, folderOf} from '../model/ids.js';
import type {RefFile} from '../model/reference.js';
import type {PageContext} from './context.js';
import type {FolderPage, SidebarItem} from './props.js';

export interface Folder {
  path: string;
  folders: Folder[];
  files: RefFile[];
  /** The files in it and below it. */
  all: RefFile[];
}

export function countKernels(files: RefFile[], {index}: PageContext): number {
  return files.flatMap(({symbols}) => index.symbolsAt(symbols).filter(({kernel, url}) => kernel && url)).length;
}

/** Every folder that has a page, the root first. */
export function toFolders(files: RefFile[]): Folder[] {
  const folders = new Map<string, Folder>();
  const folderAt = (path: string): Folder => {
    if (!folders.has(path)) {
      const parent = path ? folderAt(folderOf(path)) : undefined;
      folders.set(path, {path, folders: [], files: [], all: []});
      parent?.folders.push(folders.get(path)!);
    }
    return folders.get(path)!;
  };
  folderAt('');
  for (const file of [...files].sort((a, b) => compareText(a.path.toLowerCase(), b.path.toLowerCase()))) {
    folderAt(folderOf(file.path)).files.push(file);
    for (let path = file.path; path;) folderAt((path = folderOf(path))).all.push(file);
  }
  return [...folders.values()];
}

export function toFolderPage({path, folders, files, all}: Folder, context: PageContext): FolderPage {
  return {
    title: path ? fileNameOf(path) : 'Files',
    description: `${plural(all.length, 'file')} with ${plural(countKernels(all, context), 'kernel')}`,
    crumbs: context.crumbsTo(folderOf(path)),
    intro: context.prose(context.folders.get(path)!.intro),
    items: [
      ...folders.map((folder) => ({
        text: fileNameOf(folder.path),
        href: context.href(context.folderUrl(folder.path)),
        isFolder: true,
        summary: plural(folder.all.length, 'file'),
        kernels: countKernels(folder.all, context),
      })),
      ...files.map((file) => ({
        ...context.linkToFile(file),
        text: fileNameOf(file.path),
        note: context.index.dialectOf(file).label,
        isFolder: false,
        summary: summaryOf(file.doc?.body),
        kernels: countKernels([file], context),
      })),
    ],
  };
}

export function toSidebarItems({folders, files}: Folder, context: PageContext): SidebarItem[] {
  return [
    ...folders.map((folder): SidebarItem => ({
      type: 'category',
      label: fileNameOf(folder.path),
      href: context.href(context.folderUrl(folder.path)),
      items: toSidebarItems(folder, context),
      collapsible: true,
      collapsed: folders.length + files.length > 1,
    })),
    ...files.map((file): SidebarItem => ({
      type: 'link',
      // A long name may break after an underscore.
      label: fileNameOf(file.path).replace(/(?<=.{12})([_-]|[a-z](?=[A-Z]))(?=.{8})/g, '$&\u200b'),
      href: context.href(file.url!),
      className: countKernels([file], context) > 0 ? 'wd-has-kernels' : undefined,
    })),
  ];
}
