// Shows the user's version beside the one that was saved first, and lets them choose for each field.
import { jsonView } from "../shared/code.js";
import { button, el, form } from "../shared/dom.js";
import { badge, notice } from "../shared/notices.js";
import { compare, merge } from "./merge.js";

/** The actions are `save(source)`, `discard()` and `edit()`. */
export function conflictView(base, mine, theirs, actions) {
  const rows = compare(base.source, mine, theirs.source);
  const headings = ["Field", "Yours", `Theirs, version ${theirs.number}`];
  return form(
    { class: "conflict", "aria-label": "Conflict" },
    () => actions.save(merge(rows)),
    notice(
      "warn",
      el("strong", {}, "Someone else saved this document first. "),
      "Nothing was overwritten. A field that only one of you changed is already chosen.",
    ),
    el(
      "table",
      { class: "panel" },
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          headings.map((heading) => el("th", { scope: "col" }, heading)),
        ),
      ),
      el("tbody", {}, rows.toSorted((one, other) => other.differs - one.differs).map(fieldRow)),
    ),
    el(
      "div",
      { class: "actions" },
      el("button", { class: "primary" }, "Save the chosen values"),
      button("Discard mine", actions.discard),
      button("Back to my text", actions.edit, { class: "quiet" }),
    ),
  );
}

function fieldRow(row, at) {
  const side = (choice, whose) => {
    const value = row[choice] === undefined ? el("em", { class: "muted" }, "not there") : jsonView(row[choice]);
    if (!row.differs) return el("td", {}, value);
    const radio = el("input", {
      type: "radio",
      name: `field-${at}`,
      required: true,
      checked: row.choice === choice,
      "aria-label": `${whose} ${row.name}`,
      change: () => Object.assign(row, { choice }),
    });
    return el("td", {}, el("label", {}, radio, value));
  };
  return el(
    "tr",
    { class: row.differs ? "differs" : "same" },
    el("th", { scope: "row" }, row.name, row.clashes && badge("warn", "both changed")),
    side("mine", "Your"),
    side("theirs", "Their"),
  );
}
