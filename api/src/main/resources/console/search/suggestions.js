// Finds what the user may be typing: from completion fields if the index has any, or else from its values.
import { search } from "../shared/api.js";
import { flatten } from "./source.js";

const MAX_SUGGESTIONS = 8;
const MAX_FIELDS = 4;
const PER_FIELD = 5;

/** Each has a `text`, the `label` of its field, and a `filter` if taking it should narrow the search to that value. */
export async function suggest(schema, prefix, signal) {
  const find = schema.completions.length > 0 ? completions : valuesAndTitles;
  const found = await find(schema, prefix, (request) => search(schema.index, request, signal));
  const suggestions = found.map(({ field, text }) => {
    const exact = schema.columns.find((column) => column.path === field.path && column.kind === "keyword");
    return {
      text,
      label: field.label,
      filter: field !== schema.title && exact && { test: "is", name: exact.name, value: text },
    };
  });
  return [...new Map(suggestions.map((one) => [`${one.label}:${one.text}`, one])).values()].slice(0, MAX_SUGGESTIONS);
}

async function completions(schema, prefix, run) {
  const fields = schema.completions.slice(0, MAX_FIELDS);
  const suggester = (field) => ({ prefix, completion: { field: field.name, size: PER_FIELD, skip_duplicates: true } });
  const answer = await run({
    size: 0,
    _source: false,
    suggest: Object.fromEntries(fields.map((field, at) => [`field${at}`, suggester(field)])),
  });
  return fields
    .flatMap((field, at) => answer.suggest[`field${at}`][0].options.map(({ text }) => ({ field, text })))
    .sort((one, other) => one.text.length - other.text.length);
}

async function valuesAndTitles(schema, prefix, run) {
  const fields = schema.facets.filter((facet) => facet.kind === "keyword" && facet.indexed).slice(0, MAX_FIELDS);
  const found = await Promise.all([
    ...fields.map((field) => valuesOf(field, prefix, run)),
    schema.title?.indexed ? titles(schema.title, prefix, run) : [],
  ]);
  return found.flat();
}

async function valuesOf(field, prefix, run) {
  const answer = await run({
    size: 0,
    query: startsWith(field, prefix),
    aggs: { values: { terms: { field: field.name, size: 4 * PER_FIELD } } },
  });
  // The documents that have such a value may have others too.
  return answer.aggregations.values.buckets
    .filter(({ key }) => key.toLowerCase().startsWith(prefix.toLowerCase()))
    .slice(0, PER_FIELD)
    .map(({ key }) => ({ field, text: key }));
}

async function titles(field, prefix, run) {
  const query =
    field.kind === "text"
      ? { match_bool_prefix: { [field.name]: { query: prefix, operator: "and" } } }
      : startsWith(field, prefix);
  const answer = await run({ size: PER_FIELD, track_total_hits: false, _source: [field.path], query });
  return answer.hits.hits
    .flatMap((hit) => flatten(hit._source).get(field.path)?.[0] ?? [])
    .filter((text) => text.length <= 200)
    .map((text) => ({ field, text }));
}

function startsWith(field, value) {
  return { prefix: { [field.name]: { value, case_insensitive: true } } };
}
