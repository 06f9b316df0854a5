import type {ReactNode} from 'react';
import NavbarSearch from '@theme-init/Navbar/Search';
import type {Props} from '@theme/Navbar/Search';
import SearchButton from '@theme/Warpdoc/SearchButton';
import VersionSwitcher from '@theme/Warpdoc/Versions/VersionSwitcher';

/** Puts the reference's search in the navbar, beside the site's own if it has one. */
export default function NavbarSearchWithReference({children, ...props}: Props): ReactNode {
  return (
    <NavbarSearch {...props}>
      <div className="wd-navbar-search">
        <VersionSwitcher />
        <SearchButton />
        {children}
      </div>
    </NavbarSearch>
  );
}
