import {useState, type ReactNode} from 'react';
import {download} from '@theme/Warpdoc/Site/useData';

export interface Props {
  href: string;
}

/** Where the browser gives no clipboard, as on a site without HTTPS, the copy is opened instead. */
export default function CopyMarkdown({href}: Props): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(await (await download(href)).text());
    setCopied(true);
    setTimeout(() => setCopied(false), 2000);
  };
  return (
    <button
      type="button"
      className="wd-more"
      aria-live="polite"
      onClick={() => copy().catch(() => location.assign(href))}
    >
      {isCopied ? 'Copied' : 'Copy as Markdown'}
    </button>
  );
}
