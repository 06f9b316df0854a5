import type {SidebarItem} from 'docusaurus-plugin-warpdoc/client';

const ROWS_ON_SCREEN = 32;

/** The rows of the sidebar that are in view when a page opens, and those that lead to the page itself. */
export default function firstScreenOf(sidebar: SidebarItem[], pathname: string): SidebarItem[] {
  const here = pathname.replace(/\/$/, '');
  const leadsHere = (item: SidebarItem): boolean =>
    item.href?.replace(/\/$/, '') === here || (item.type === 'category' && item.items.some(leadsHere));
  let rows = 0;
  const cut = (items: SidebarItem[]): SidebarItem[] =>
    items.flatMap((item, i): SidebarItem[] => {
      const isOnPath = leadsHere(item);
      // A folder with no item would lose its arrow.
      if (rows++ >= ROWS_ON_SCREEN && !isOnPath && i > 0) return [];
      if (item.type === 'link') return [item];
      const isOpen = isOnPath || !item.collapsed;
      return [{...item, items: isOpen ? cut(item.items) : item.items.slice(0, 1)}];
    });
  return cut(sidebar);
}
