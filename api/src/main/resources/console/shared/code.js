// Shows JSON, and lets it be typed.
import { el } from "./dom.js";
import { indent } from "./json.js";

const PART = /("[^"\\]*(?:\\.[^"\\]*)*":?|[^\s"{}[\],]+)/;
const MAX_COLOURED = 200_000;

export function jsonView(text) {
  const laidOut = indent(text);
  const parts = laidOut.length > MAX_COLOURED ? [laidOut] : laidOut.split(PART);
  return el(
    "pre",
    { class: "code" },
    parts.map((part, at) => (at % 2 === 0 ? part : el("span", { class: kindOf(part) }, part))),
  );
}

/** Ctrl+Enter, or Command+Enter, submits the form around it. */
export function codeArea(label, text) {
  const keydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
  };
  const area = el("textarea", {
    class: "code",
    "aria-label": label,
    spellcheck: "false",
    autocapitalize: "off",
    keydown,
  });
  area.value = text;
  return area;
}

function kindOf(part) {
  if (!part.startsWith('"')) return "literal";
  return part.endsWith(":") ? "name" : "string";
}
