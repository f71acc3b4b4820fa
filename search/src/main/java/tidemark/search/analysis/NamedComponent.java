package tidemark.search.analysis;

/** The name and factory of one tokenizer or filter in an analysis chain. */
record NamedComponent<T>(String name, T factory) {}
