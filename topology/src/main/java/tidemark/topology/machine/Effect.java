package tidemark.topology.machine;

import tidemark.core.json.Source;

/** What an action comes to, once the current document is known. */
sealed interface Effect {
    record Store(Source source) implements Effect {}

    record Remove() implements Effect {}

    record Keep() implements Effect {}
}
