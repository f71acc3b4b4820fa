// Compares two edits of one document, field by field.
import { fromMembers, members } from "../shared/json.js";

/**
 * Gives a row for each field of either edit, with its text in `mine` and `theirs`, or undefined where it is missing.
 * The `choice` is the side that changed it. Where both did, the row `clashes` and has no choice yet.
 */
export function compare(baseSource, mySource, theirSource) {
  const [base, mine, theirs] = [baseSource, mySource, theirSource].map(members);
  return [...new Set([...mine.keys(), ...theirs.keys()])].map((name) => {
    const row = { name, mine: mine.get(name), theirs: theirs.get(name) };
    const differs = row.mine !== row.theirs;
    const clashes = differs && row.mine !== base.get(name) && row.theirs !== base.get(name);
    const changedSide = row.mine === base.get(name) ? "theirs" : "mine";
    return { ...row, differs, clashes, choice: clashes ? undefined : changedSide };
  });
}

export function merge(rows) {
  return fromMembers(rows.map((row) => [row.name, row[row.choice]]).filter(([, value]) => value !== undefined));
}
