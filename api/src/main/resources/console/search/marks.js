// Highlights come back between two private-use characters, and become <mark> elements here without passing through HTML.
import { el } from "../shared/dom.js";

export const MARK_START = "\uE000";
export const MARK_END = "\uE001";

const MARKED = new RegExp(`${MARK_START}([^${MARK_START}${MARK_END}]*)${MARK_END}`);
const EITHER = new RegExp(`[${MARK_START}${MARK_END}]`, "g");

export function unmarked(text) {
  return text.replace(EITHER, "");
}

/** At most about `room` characters of a text, from shortly before its first mark. */
export function marked(text, room) {
  const start = text.length <= room ? 0 : Math.max(0, text.indexOf(MARK_START) - Math.floor(room / 4));
  const excerpt = `${start > 0 ? "…" : ""}${text.slice(start, start + room)}${start + room < text.length ? "…" : ""}`;
  return excerpt.split(MARKED).map((part, at) => (at % 2 === 0 ? unmarked(part) : el("mark", {}, part)));
}
