package tidemark.core.log;

import java.util.UUID;

/** Where a document lives. The shard is part of it, since custom routing can put one id on two shards. */
public record DocumentKey(UUID index, int shard, String id) implements ChangelogKey {}
