// Reads and lays out JSON without passing its numbers through doubles, which would change 9007199254740993 and 1.10.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:,]|[^\s"{}[\]:,]+/g;

/** A number that a double would not give back as it was written. */
export class Digits {
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }

  valueOf() {
    return Number(this.text);
  }
}

/** Throws the browser's own SyntaxError, which names the place, if the text is not JSON. */
function tokens(text) {
  JSON.parse(text);
  return text.match(TOKEN);
}

/** Like JSON.parse, but gives Digits where needed. Objects have no prototype, so that any name can be a field's. */
export function parse(text) {
  const all = tokens(text);
  let at = 0;
  const items = (end, read) => {
    while (all[at] !== end) {
      if (all[at] === ",") at++;
      read();
    }
    at++;
  };
  const value = () => {
    const token = all[at++];
    if (token === "[") {
      const array = [];
      items("]", () => array.push(value()));
      return array;
    }
    if (token === "{") {
      const object = Object.create(null);
      items("}", () => {
        const name = JSON.parse(all[at]);
        at += 2;
        object[name] = value();
      });
      return object;
    }
    const plain = JSON.parse(token);
    return typeof plain === "number" && String(plain) !== token ? new Digits(token) : plain;
  };
  return value();
}

export function compact(text) {
  return tokens(text).join("");
}

export function indent(text) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  return tokens(text)
    .map((token, at, all) => {
      depth += nesting(token);
      if (nesting(token) > 0) return nesting(all[at + 1]) < 0 ? token : token + newLine();
      if (nesting(token) < 0) return nesting(all[at - 1]) > 0 ? token : newLine() + token;
      if (token === ",") return token + newLine();
      return token === ":" ? ": " : token;
    })
    .join("");
}

/** The fields of an object in their order, each with the compact text of its value. */
export function members(text) {
  return new Map(parts(text).map(([name, , ...value]) => [JSON.parse(name), value.join("")]));
}

/** The compact text of each element of an array. */
export function elements(text) {
  return parts(text).map((part) => part.join(""));
}

export function fromMembers(fields) {
  return `{${[...fields].map(([name, value]) => `${JSON.stringify(name)}:${value}`).join(",")}}`;
}

/** The tokens between the commas of an object or an array. */
function parts(text) {
  const found = [[]];
  let depth = 0;
  for (const token of tokens(text).slice(1, -1)) {
    depth += nesting(token);
    if (depth === 0 && token === ",") found.push([]);
    else found.at(-1).push(token);
  }
  return found.filter((part) => part.length > 0);
}

function nesting(token) {
  if (token === "{" || token === "[") return 1;
  return token === "}" || token === "]" ? -1 : 0;
}
