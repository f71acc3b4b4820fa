// A plot of one measure over the last two minutes.
import { el, fill, svg } from "../shared/dom.js";
import { grouped, roundUp } from "../shared/format.js";

export const WINDOW = 120_000;

const WIDTH = 300;
const HEIGHT = 100;

export function plot({ measure, title, unit }) {
  const latest = el("strong", {}, "–");
  const ceiling = el("span", { class: "ceiling" });
  const area = svg("polygon", {});
  const line = svg("polyline", {});
  const element = el(
    "figure",
    { class: `panel plot ${measure}`, "aria-label": title },
    el("figcaption", {}, title),
    el("p", {}, latest, el("span", { class: "muted" }, ` ${unit}`), ceiling),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" }, area, line),
    el("div", { class: "scale" }, el("span", {}, "2 min ago"), el("span", {}, "now")),
  );

  function update(points) {
    const now = points.at(-1);
    const top = roundUp(Math.max(1, ...points.map((point) => point[measure])));
    const x = (point) => WIDTH * (1 - (now.time - point.time) / WINDOW);
    const path = points.map((point) => `${x(point)},${HEIGHT * (1 - point[measure] / top)}`).join(" ");
    line.setAttribute("points", path);
    area.setAttribute("points", `${x(points[0])},${HEIGHT} ${path} ${WIDTH},${HEIGHT}`);
    fill(latest, grouped(now[measure]));
    fill(ceiling, grouped(top));
  }

  return { element, update };
}
