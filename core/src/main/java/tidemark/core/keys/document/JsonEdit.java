package tidemark.core.keys.document;

import tidemark.core.json.Source;
import tidemark.core.keys.RedisReply;

/** The change that a command makes to its document, and the reply to send if the change is accepted. */
public sealed interface JsonEdit {

    RedisReply reply();

    record None(RedisReply reply) implements JsonEdit {}

    /** Stores a new source. The caller must still check that it is an object and fits the mapping. */
    record Store(Source source, RedisReply reply) implements JsonEdit {}

    record Remove(RedisReply reply) implements JsonEdit {}
}
