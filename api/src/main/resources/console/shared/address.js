// What a page shows is in the address, as #/PAGE?PARAMS, so that it can be reloaded, shared and gone back to.

export function currentAddress() {
  const [, name, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { name, params: new URLSearchParams(query) };
}

export function link(page, params) {
  const query = new URLSearchParams(params).toString();
  return `#/${page}${query && `?${query}`}`;
}

export function editorLink(index, id, routing) {
  return link("editor", { index, id, ...(routing && { routing }) });
}

/** Puts what the page now shows in the address, without building the page again. */
export function remember(address) {
  if (address !== location.hash) history.pushState(null, "", address);
}
