import {useState, type ReactNode} from 'react';
import {download} from '@theme/Warpdoc/Site/useData';

export interface Props {
  href: string;
}

const INVITATION = 'Copy as Markdown';

/** Where the browser gives no clipboard, as on a site without HTTPS, the copy is opened instead. */
export default function CopyMarkdown({href}: Props): ReactNode {
  const [label, setLabel] = useState(INVITATION);
  const copy = async (): Promise<void> => {
    const text = await download(href).then(
      (response) => response.text(),
      () => undefined,
    );
    if (text === undefined) return setLabel('Could not be loaded. Try again');
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return location.assign(href);
    }
    setLabel('Copied');
    setTimeout(() => setLabel(INVITATION), 2000);
  };
  return (
    <button type="button" className="wd-more" aria-live="polite" onClick={copy}>
      {label}
    </button>
  );
}
