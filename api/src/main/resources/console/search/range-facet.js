// A facet of two bounds on a number or a date, under a histogram for a number.
import { el, fill, svg } from "../shared/dom.js";
import { counted } from "../shared/format.js";

const HEIGHT = 40;
const BAR = 10;

export function rangeFacet(field, change) {
  const bound = (test, placeholder) =>
    el("input", {
      ...(field.style === "dates" ? { type: "date" } : { type: "number", step: "any" }),
      placeholder,
      "aria-label": `${field.label} ${test}`,
      change: ({ target }) => change((now) => now.withOne(`${test}:${field.name}`, target.value)),
    });
  const inputs = { from: bound("from", "Min"), to: bound("to", "Max") };
  const histogram =
    field.edges &&
    svg("svg", {
      class: "histogram",
      viewBox: `0 0 ${BAR * (field.edges.length + 1)} ${HEIGHT}`,
      preserveAspectRatio: "none",
      "aria-hidden": "true",
    });
  const scale =
    field.edges &&
    el(
      "div",
      { class: "scale" },
      [0, -1].map((at) => el("span", {}, field.edges.at(at))),
    );

  function update(criteria, buckets) {
    const [from, to] = Object.entries(inputs).map(([test, input]) => {
      const [value] = criteria.values(test, field.name);
      if (input !== document.activeElement) input.value = value ?? "";
      return Number(value);
    });
    if (histogram) fill(histogram, bars(buckets, from, to));
  }

  const element = el(
    "div",
    {},
    histogram,
    scale,
    el("div", { class: `bounds ${field.style}` }, inputs.from, inputs.to),
  );
  return { element, update };
}

/** A bound that is not set is NaN, and so excludes nothing. */
function bars(buckets, from, to) {
  const most = Math.max(1, ...buckets.map((bucket) => bucket.doc_count));
  return buckets.map((bucket, at) => {
    const height = Math.max(1, (HEIGHT * bucket.doc_count) / most);
    const outside = bucket.to <= from || bucket.from >= to;
    return svg(
      "rect",
      { x: at * BAR + 1, width: BAR - 2, y: HEIGHT - height, height, class: outside && "outside" },
      svg(
        "title",
        {},
        `${Number(bucket.from ?? -Infinity)} to ${Number(bucket.to ?? Infinity)}: ${counted(bucket.doc_count, "result")}`,
      ),
    );
  });
}
