package tidemark.search.analysis;

/** One named component of an analyzer, ready to be instantiated for each thread. */
record NamedComponent<T>(String name, T factory) {}
