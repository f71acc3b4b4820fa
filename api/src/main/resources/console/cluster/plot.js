// A plot of one measure over time. Its axis grows with the points that it is given.
import { el, fill, svg } from "../shared/dom.js";
import { grouped, roundUp } from "../shared/format.js";

const SHORTEST_AXIS = 30_000;
const WIDTH = 300;
const HEIGHT = 100;

export function plot({ measure, title, unit }) {
  const latest = el("strong", {}, "–");
  const ceiling = el("span", { class: "ceiling" });
  const since = el("span", {});
  const area = svg("polygon", {});
  const line = svg("polyline", {});
  const element = el(
    "figure",
    { class: `panel plot ${measure}`, "aria-label": title },
    el("figcaption", {}, title),
    el("p", {}, latest, el("span", { class: "muted" }, ` ${unit}`), ceiling),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" }, area, line),
    el("div", { class: "scale" }, since, el("span", {}, "now")),
  );

  function update(points) {
    const now = points.at(-1);
    const top = roundUp(Math.max(1, ...points.map((point) => point[measure])));
    const axis = Math.max(SHORTEST_AXIS, now.time - points[0].time);
    const x = (point) => WIDTH * (1 - (now.time - point.time) / axis);
    const path = points.map((point) => `${x(point)},${HEIGHT * (1 - point[measure] / top)}`).join(" ");
    line.setAttribute("points", path);
    area.setAttribute("points", `${x(points[0])},${HEIGHT} ${path} ${WIDTH},${HEIGHT}`);
    fill(latest, grouped(now[measure] < 10 ? now[measure] : Math.round(now[measure])));
    fill(since, `${Math.round(axis / 1000)} s ago`);
    fill(ceiling, grouped(top));
  }

  return { element, update };
}
