package tidemark.core.keys.document;

import tidemark.core.json.Source;
import tidemark.core.keys.Reply;

/** What a command does to its document, and what it replies if that can be done. */
public sealed interface Change {

    Reply reply();

    record None(Reply reply) implements Change {}

    /** The source has not been checked against the mapping, nor even for being an object. */
    record Store(Source source, Reply reply) implements Change {}

    record Remove(Reply reply) implements Change {}
}
