import {useEffect, useState} from 'react';
import {openSearch, type Results} from 'docusaurus-plugin-warpdoc/client';
import {loadData} from '@theme/Warpdoc/Site/useData';
import useReference from '@theme/Warpdoc/Site/useReference';

export interface SearchState extends Results {
  /** The query that these results answer. */
  query: string;
  /** Set if the index could not be loaded. The empty results then say nothing. */
  retry?: () => void;
  /** The results are still those of an earlier query. */
  isLoading?: boolean;
}

const NOTHING: SearchState = {query: '', hits: [], hasMore: false, marks: [], records: []};
const engines = new Map<string, ReturnType<typeof openSearch>>();

/** The latest results. Nothing is fetched until there is a query. */
export default function useSearch(query: string, limit: number): SearchState {
  const {searchData, version} = useReference();
  const [state, setState] = useState(NOTHING);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!query.trim()) {
      setState(NOTHING);
      return;
    }
    let isCurrent = true;
    const key = searchData + version;
    const retry = (): void => {
      setState(NOTHING);
      setAttempt(attempt + 1);
    };
    if (!engines.has(key))
      engines.set(
        key,
        openSearch((address) => loadData(address, version), searchData),
      );
    engines
      .get(key)!
      .then((engine) => engine.search(query, limit))
      .then(
        (results) => isCurrent && setState({...results, query}),
        () => {
          engines.delete(key);
          if (isCurrent) setState({...NOTHING, query, retry});
        },
      );
    return () => void (isCurrent = false);
  }, [query, limit, searchData, version, attempt]);
  return {...state, isLoading: !!query.trim() && state.query !== query};
}
