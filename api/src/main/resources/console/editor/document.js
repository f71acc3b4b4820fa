// Reads and writes one document, always on condition. A version has the `source` as text, its `number`, and the
// `condition` that holds while it is the latest; ABSENT stands for a document that is not there.
import { call, indexPath, Refusal, send } from "../shared/api.js";
import { members, parse } from "../shared/json.js";

export const ABSENT = Object.freeze({ source: "{}", condition: { op_type: "create" } });

export function isConflict(error) {
  return error.type === "version_conflict_engine_exception";
}

export class StoredDocument {
  constructor(index, id, routing) {
    this.path = indexPath(index, "_doc", id);
    this.routing = routing;
    this.name = `[${id}] from [${index}]`;
    // Under two routings, one id can name two documents.
    this.key = this.#url({});
  }

  async read(signal) {
    const answer = await send("GET", this.#url({}), { signal });
    const fields = answer.isJson ? members(answer.text) : new Map();
    if (!fields.has("found")) throw new Refusal(answer);
    if (fields.get("found") === "false") return ABSENT;
    if (!fields.has("_source")) throw new Error("This index does not give back the sources of its documents.");
    if (fields.has("_routing")) this.routing = parse(fields.get("_routing"));
    return versionOf(fields, fields.get("_source"));
  }

  async replace(seen, source) {
    const answer = await call("PUT", this.#url({ ...seen.condition, refresh: true }), { body: source });
    return versionOf(members(answer), source);
  }

  async remove(seen) {
    await call("DELETE", this.#url({ ...seen.condition, refresh: true }));
    return ABSENT;
  }

  #url(params) {
    return `${this.path}?${new URLSearchParams({ ...params, ...(this.routing && { routing: this.routing }) })}`;
  }
}

function versionOf(fields, source) {
  const condition = { if_seq_no: fields.get("_seq_no"), if_primary_term: fields.get("_primary_term") };
  return { source, number: fields.get("_version"), condition };
}
