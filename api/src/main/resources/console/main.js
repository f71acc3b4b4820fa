// Shows the page that the address names. A page is a function that fills an element, and stops when its signal aborts.
import { showChanges } from "./changes/page.js";
import { showCluster } from "./cluster/page.js";
import { showEditor } from "./editor/page.js";
import { showRequests } from "./requests/page.js";
import { showSearch } from "./search/page.js";
import { currentAddress, link } from "./shared/address.js";
import { el } from "./shared/dom.js";
import { failure } from "./shared/notices.js";

const PAGES = [
  { name: "search", label: "Search", show: showSearch },
  { name: "editor", label: "Editor", show: showEditor },
  { name: "requests", label: "Requests", show: showRequests },
  { name: "changes", label: "Changes", show: showChanges },
  { name: "cluster", label: "Cluster", show: showCluster },
];

let visit = new AbortController();

async function navigate() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const { name, params } = currentAddress();
  const page = PAGES.find((known) => known.name === name) ?? PAGES[0];

  document.title = `${page.label} · Tidemark`;
  for (const tab of tabs) {
    tab.ariaCurrent = tab.textContent === page.label ? "page" : null;
  }
  const view = el("div", { class: `page ${page.name}`, "aria-busy": "true" });
  document.querySelector("main").replaceChildren(view);
  try {
    await page.show(view, params, signal);
  } catch (error) {
    if (!signal.aborted) view.append(failure(error, navigate));
  }
  view.ariaBusy = "false";
}

const tabs = PAGES.map((page) => el("a", { href: link(page.name) }, page.label));
document.querySelector("nav").append(...tabs);
addEventListener("hashchange", navigate);
navigate();
