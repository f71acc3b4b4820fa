package tidemark.core.transaction;

import tidemark.core.log.Command;

/** A command for a partition's log. */
public record PartitionRequest(int partition, Command command) {}
