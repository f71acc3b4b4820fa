package tidemark.core.log;

import java.util.Optional;
import tidemark.core.keys.KeyBatch;

/**
 * What happens on the partition of the keys and the catalog at the very moment that a transaction commits. That
 * partition is the lowest, and so the transaction's home. Keys therefore need no locks: they are tested and changed in
 * one command, while every document of the transaction is locked.
 *
 * @param keys the commit goes ahead only if their watches hold, and then their commands run
 * @param catalogVersion if present, the commit goes ahead only if this is still the catalog's version
 */
public record KeyCommit(KeyBatch keys, Optional<Long> catalogVersion) {}
