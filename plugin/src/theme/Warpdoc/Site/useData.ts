import {useEffect, useState} from 'react';
import {unpack} from 'docusaurus-plugin-warpdoc/client';

const requests = new Map<string, Promise<unknown>>();

/** The JSON at an address, fetched once for each version. */
export function loadData(address: string, version: string): Promise<unknown> {
  const url = `${address}?v=${version}`;
  if (!requests.has(url)) {
    const request = fetch(url)
      .then((response) => response.json())
      .then(unpack);
    request.catch(() => requests.delete(url));
    requests.set(url, request);
  }
  return requests.get(url)!;
}

/** Fetches once there is an address. What was last loaded stays until the next arrives. */
export default function useData<T>(address: string | undefined, version: string): {data?: T; hasFailed?: boolean} {
  const [state, setState] = useState<{data?: T; hasFailed?: boolean}>({});
  useEffect(() => {
    if (!address) return;
    let isCurrent = true;
    loadData(address, version).then(
      (data) => isCurrent && setState({data: data as T}),
      () => isCurrent && setState({hasFailed: true}),
    );
    return () => void (isCurrent = false);
  }, [address, version]);
  return state;
}
