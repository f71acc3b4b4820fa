package tidemark.core.log;

import java.util.UUID;

/** Identifies a document in the store. It includes the shard, because custom routing can put one id on two shards. */
public record DocumentKey(UUID index, int shard, String id) implements ChangelogKey {}
