package tidemark.core.log;

import java.util.Optional;
import tidemark.core.keys.KeyBatch;

/**
 * The Redis commands and the catalog check that run atomically with a transaction's commit. Keys and the catalog live
 * on partition 0, which is the lowest and therefore the transaction's home. Keys need no locks, because one command
 * checks and changes them while every document of the transaction is locked.
 *
 * @param keys the Redis commands to run. The transaction commits only if no watched key has changed
 * @param catalogVersion if present, the commit goes ahead only if this is still the catalog's version
 */
public record KeyCommit(KeyBatch keys, Optional<Long> catalogVersion) {}
