import {useEffect, useRef, useState, type KeyboardEvent, type ReactNode} from 'react';
import {useHistory} from '@docusaurus/router';
import Advice from '@theme/Warpdoc/Search/Advice';
import SearchHit from '@theme/Warpdoc/Search/SearchHit';
import SearchStatus from '@theme/Warpdoc/Search/SearchStatus';
import useReference from '@theme/Warpdoc/Site/useReference';
import useSearch from '@theme/Warpdoc/Search/useSearch';

export interface Props {
  onClose: () => void;
}

const HITS = 8;

export default function SearchDialog({onClose}: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const history = useHistory();
  const {title, searchHref} = useReference();
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const results = useSearch(query, HITS);
  const options = [
    ...results.hits.map((hit) => ({href: hit.href, content: <SearchHit hit={hit} marks={results.marks} />})),
    ...(results.query && !results.retry
      ? [{href: `${searchHref}?q=${encodeURIComponent(query)}`, content: 'Open the results page'}]
      : []),
  ];
  const open = (href: string): void => {
    dialog.current!.close();
    history.push(href);
  };
  useEffect(() => {
    dialog.current!.showModal();
    // Back is how a phone's user leaves a dialog.
    const stopListening = history.listen(() => dialog.current?.close());
    return () => stopListening();
  }, [history]);
  useEffect(() => {
    document.getElementById(`wd-hit-${active}`)?.scrollIntoView({block: 'nearest'});
  }, [active]);
  // Enter waits for the results of what was typed.
  useEffect(() => {
    if (!isEntered || results.query !== query) return;
    setEntered(false);
    if (options[active]) open(options[active].href);
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = {ArrowDown: 1, ArrowUp: options.length - 1}[event.key];
    if (step !== undefined) setActive((active + step) % (options.length || 1));
    else if (event.key === 'Enter') setEntered(query.trim() !== '');
    else if (event.key === 'Escape') dialog.current!.close();
    else return;
    event.preventDefault();
  };
  return (
    <dialog
      ref={dialog}
      className="wd wd-dialog"
      aria-label={`Search ${title}`}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && dialog.current.close()}
    >
      <input
        className="wd-input"
        type="search"
        role="combobox"
        placeholder={`Search ${title}`}
        aria-label={`Search ${title}`}
        aria-autocomplete="list"
        aria-controls="wd-hits"
        aria-expanded={options.length > 0}
        aria-activedescendant={options[active] && `wd-hit-${active}`}
        autoComplete="off"
        spellCheck={false}
        value={query}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setQuery(event.target.value);
          setActive(0);
          setEntered(false);
        }}
      />
      <SearchStatus results={results} />
      <Advice
        advice={results.advice}
        onChoose={(chosen) => {
          setQuery(chosen);
          dialog.current!.querySelector('input')!.focus();
        }}
      />
      <ul id="wd-hits" className="wd-hits" role="listbox" aria-label="Results" hidden={options.length === 0}>
        {options.map(({href, content}, i) => (
          <li
            key={i}
            id={`wd-hit-${i}`}
            role="option"
            aria-selected={i === active}
            onMouseMove={() => setActive(i)}
            onClick={() => open(href)}
          >
            {content}
          </li>
        ))}
      </ul>
    </dialog>
  );
}
