// Reads the change feed of an index, page after page.
import { call, indexPath } from "../shared/api.js";
import { elements, members, parse } from "../shared/json.js";

const PAGE = 500;

export class Feed {
  #path;
  #since;

  /** Starts at the present, or at the beginning. */
  constructor(index, fromTheBeginning) {
    this.#path = indexPath(index, "_changes");
    this.#since = fromTheBeginning ? undefined : "now";
  }

  /** Gives the next changes, each as its fields' texts. Until the feed has a place to wait at, it answers at once. */
  async next(signal) {
    const hasPlace = this.#since && this.#since !== "now";
    const params = { size: PAGE, ...(this.#since && { since: this.#since }), ...(hasPlace && { wait: "25s" }) };
    const answer = members(await call("GET", `${this.#path}?${new URLSearchParams(params)}`, { signal }));
    this.#since = parse(answer.get("next"));
    return elements(answer.get("changes")).map(members);
  }
}
