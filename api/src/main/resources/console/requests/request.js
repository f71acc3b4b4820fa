// Reads a request as it is typed: a method and a path on the first line, and the body below.

const FIRST_LINE = /^(GET|HEAD|POST|PUT|DELETE) +(\S.*)$/i;

export function readRequest(text) {
  const [first, ...rest] = text.trim().split("\n");
  const [, verb, target] = first.trim().match(FIRST_LINE) ?? [];
  if (!verb) throw new Error("The first line needs a method and a path, such as GET /_cluster/health");
  const method = verb.toUpperCase();
  // A browser drops or rewrites these characters, and DELETE /a#b must not delete /a.
  const path = (target.startsWith("/") ? target : `/${target}`).replace(/[#\t\r\\]/g, encodeURIComponent);
  if (/\/(\.|%2e){1,2}(\/|$)/i.test(path.split("?")[0])) {
    throw new Error("A browser would rewrite a path with a segment of dots, and call another route.");
  }
  const body = rest.join("\n").trim();
  if (!body) return { method, path };
  if (method !== "GET") return { method, path, body: `${body}\n` };
  // Browsers send no body with GET, and making it a POST could turn a read into a write.
  const asParams = new URLSearchParams({ source: `${body}\n`, source_content_type: "application/json" });
  return { method, path: `${path}${path.includes("?") ? "&" : "?"}${asParams}` };
}
