import {useEffect, useRef, useState, type ReactNode} from 'react';
import SearchDialog from '@theme/Warpdoc/Search/SearchDialog';
import useReference from '@theme/Warpdoc/Site/useReference';

export default function SearchButton(): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const [isOpen, setOpen] = useState(false);
  const {title, isCurrent} = useReference();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).closest('input, textarea, select, [contenteditable]');
      const isShortcut = event.key === '/' ? !isTyping : event.key === 'k' && (event.ctrlKey || event.metaKey);
      // Outside the reference, the keys are left to the site's own search if it has one.
      if (!isShortcut || (!isCurrent && button.current?.nextElementSibling)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      setOpen(true);
    };
    window.addEventListener('keydown', onKeyDown, true);
    return () => window.removeEventListener('keydown', onKeyDown, true);
  }, [isCurrent]);
  return (
    <>
      <button
        ref={button}
        type="button"
        className="wd-search-button"
        aria-label={`Search ${title}`}
        aria-haspopup="dialog"
        aria-keyshortcuts="/ Control+K"
        onClick={() => setOpen(true)}
      >
        <svg viewBox="0 0 20 20" width="16" height="16" fill="none" stroke="currentColor" strokeWidth="2" aria-hidden>
          <circle cx="8.5" cy="8.5" r="6" />
          <path d="M13 13l5 5" />
        </svg>
        <span>Search kernels</span>
        <kbd>/</kbd>
      </button>
      {isOpen && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}
