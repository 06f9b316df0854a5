import {useEffect, useState} from 'react';
import {unpack} from 'docusaurus-plugin-warpdoc/client';

const requests = new Map<string, Promise<unknown>>();
let underWay = 0;

export function isDownloading(): boolean {
  return underWay > 0;
}

/** Rejects unless the host has the file: an error page is no answer, even if it is JSON. */
export async function download(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok || response.headers.get('content-type')?.startsWith('text/html'))
    throw new Error(`The host has no ${url}.`);
  return response;
}

/** The JSON at an address, fetched once for each version. */
export function loadData(address: string, version: string): Promise<unknown> {
  const url = `${address}?v=${version}`;
  if (!requests.has(url)) {
    const request = download(url)
      .then((response) => response.json())
      .then(unpack);
    underWay++;
    void request.catch(() => requests.delete(url)).finally(() => underWay--);
    requests.set(url, request);
  }
  return requests.get(url)!;
}

export interface DataState<T> {
  data?: T;
  /** Set if the download has failed. */
  retry?: () => void;
}

/** Fetches once there is an address. What was last loaded stays until the next arrives. */
export default function useData<T>(address: string | undefined, version: string): DataState<T> {
  const [state, setState] = useState<DataState<T>>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!address) return;
    let isCurrent = true;
    const retry = (): void => {
      setState({});
      setAttempt(attempt + 1);
    };
    loadData(address, version).then(
      (data) => isCurrent && setState({data: data as T}),
      () => isCurrent && setState({retry}),
    );
    return () => void (isCurrent = false);
  }, [address, version, attempt]);
  return state;
}
