// The search box: a combobox that suggests as one types.
import { el, fill, form } from "../shared/dom.js";

const TYPING_PAUSE = 80;
const STEPS = new Map([
  ["ArrowDown", 1],
  ["ArrowUp", -1],
]);

export class SearchBox {
  #options = [];
  #active = -1;
  #lookUp = new AbortController();
  #list = el("ul", { id: "suggestions", role: "listbox", "aria-label": "Suggestions", hidden: true });
  #actions;

  /** The actions are `suggest(text, signal)`, `search(text)` and `take(suggestion)`. */
  constructor(placeholder, actions) {
    this.#actions = actions;
    this.input = el("input", {
      type: "search",
      role: "combobox",
      placeholder,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      "aria-label": "Search",
      "aria-controls": "suggestions",
      "aria-autocomplete": "list",
      "aria-expanded": "false",
      input: () => this.#typed(),
      keydown: (event) => this.#pressed(event),
      blur: () => this.#close(),
    });
    const submit = el("button", { class: "primary" }, "Search");
    this.element = form({ class: "box", role: "search" }, () => this.#submit(), this.input, submit, this.#list);
  }

  async #typed() {
    this.#lookUp.abort();
    this.#lookUp = new AbortController();
    const { signal } = this.#lookUp;
    const text = this.input.value.trim();
    this.#highlight(-1);
    if (!text) return this.#submit();
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
    // Suggestions are a convenience. Whatever is wrong, the search itself will report it.
    const options = await this.#actions.suggest(text, signal).catch(() => []);
    if (!signal.aborted) this.#show(options);
  }

  #pressed(event) {
    // While an input method is composing, these keys choose among its own candidates.
    if (event.isComposing || this.#options.length === 0) return;
    if (STEPS.has(event.key)) {
      const places = this.#options.length + 1;
      this.#highlight(((this.#active + 1 + STEPS.get(event.key) + places) % places) - 1);
      event.preventDefault();
    } else if (event.key === "Escape") {
      this.#close();
      event.preventDefault();
    }
  }

  #submit(suggestion = this.#options[this.#active]) {
    this.#close();
    if (suggestion) this.#actions.take(suggestion);
    else this.#actions.search(this.input.value);
  }

  #close() {
    this.#lookUp.abort();
    this.#show([]);
  }

  #show(options) {
    this.#options = options;
    const row = (option, at) =>
      el(
        "li",
        {
          id: `suggestion-${at}`,
          role: "option",
          // Keeps the focus in the box, whose blur would close the list before the click.
          mousedown: (event) => event.preventDefault(),
          click: () => this.#submit(option),
        },
        el("span", {}, option.text),
        el("small", {}, option.label),
      );
    fill(this.#list, options.map(row));
    this.#list.hidden = options.length === 0;
    this.input.ariaExpanded = String(options.length > 0);
    this.#highlight(-1);
  }

  #highlight(active) {
    this.#active = active;
    for (const [at, row] of [...this.#list.children].entries()) row.ariaSelected = String(at === active);
    this.input.setAttribute("aria-activedescendant", active < 0 ? "" : `suggestion-${active}`);
  }
}
