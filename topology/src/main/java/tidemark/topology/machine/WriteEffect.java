package tidemark.topology.machine;

import tidemark.core.json.Source;

/** What a put, delete or update does to a document, once the current document is known. */
sealed interface WriteEffect {
    record Store(Source source) implements WriteEffect {}

    record Remove() implements WriteEffect {}

    record Keep() implements WriteEffect {}
}
