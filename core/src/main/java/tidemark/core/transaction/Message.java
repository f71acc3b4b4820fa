package tidemark.core.transaction;

import tidemark.core.log.Command;

/** A command for a partition's log. */
public record Message(int partition, Command command) {}
