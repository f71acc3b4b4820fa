// The editor's page: which document, and then its editor.
import { editorLink, link } from "../shared/address.js";
import { get, indexPath } from "../shared/api.js";
import { el, fill, form } from "../shared/dom.js";
import { chooseIndex, noIndices } from "../shared/indices.js";
import { blank, notice } from "../shared/notices.js";
import { StoredDocument } from "./document.js";
import { Editor } from "./editor.js";

export async function showEditor(view, params, signal) {
  const { index, picker } = await chooseIndex("editor", params, signal);
  if (!index) return fill(view, noIndices());
  const [id, routing] = [params.get("id"), params.get("routing")];
  const idInput = el("input", { "aria-label": "Document id", placeholder: "Document id", required: true, value: id });
  const open = () => location.assign(editorLink(index, idInput.value, idInput.value === id && routing));
  fill(view, form({ class: "page-head" }, open, el("h1", {}, "Editor"), picker, idInput, el("button", {}, "Open")));

  if (id) {
    const stored = new StoredDocument(index, id, routing);
    const [latest, isPartial] = await Promise.all([stored.read(signal), hidesFields(index, signal)]);
    if (isPartial) view.append(notice("warn", "This index's mapping hides some fields. Saving here removes them."));
    view.append(new Editor(stored, latest).element);
  } else {
    const results = el("a", { href: link("search", { index }) }, "search results");
    view.append(
      blank(
        "Open a document",
        el("p", {}, "Give its id, or a new one to create it. Titles in ", results, " lead here too."),
      ),
    );
  }
}

async function hidesFields(index, signal) {
  const indices = Object.values(await get(indexPath(index, "_mapping"), signal));
  return indices.some(({ mappings }) => mappings._source?.includes?.length || mappings._source?.excludes?.length);
}
