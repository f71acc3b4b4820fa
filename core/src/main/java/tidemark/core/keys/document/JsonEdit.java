package tidemark.core.keys.document;

import tidemark.core.json.Source;
import tidemark.core.keys.RedisReply;

/** What a command does to its document, and what it replies if that can be done. */
public sealed interface JsonEdit {

    RedisReply reply();

    record None(RedisReply reply) implements JsonEdit {}

    /** The source has not been checked against the mapping, nor even for being an object. */
    record Store(Source source, RedisReply reply) implements JsonEdit {}

    record Remove(RedisReply reply) implements JsonEdit {}
}
