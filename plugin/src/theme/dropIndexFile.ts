/**
 * An inventory's addresses end in `/index.html`. Docusaurus loads no page in advance for such an address, so it empties the
 * page as it starts, and loses the anchor. This runs before that.
 */
if (typeof window !== 'undefined') {
  const {pathname, search, hash} = window.location;
  if (pathname.endsWith('/index.html'))
    window.history.replaceState(window.history.state, '', pathname.replace(/index\.html$/, '') + search + hash);
}

export {};
