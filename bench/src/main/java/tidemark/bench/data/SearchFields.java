package tidemark.bench.data;

import java.util.Optional;

/**
 * The top-level fields that searches use, as far as the documents have such.
 *
 * @param text indexed as the words between its spaces
 * @param category a keyword
 * @param number a double
 */
record SearchFields(Optional<String> text, Optional<String> category, Optional<String> number) {}
