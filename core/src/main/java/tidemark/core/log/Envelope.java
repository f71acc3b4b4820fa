package tidemark.core.log;

import java.util.UUID;

/**
 * A record of the commands topic: a command, and everything of the outside world that deciding it may use.
 *
 * @param id unique to this attempt; the answer finds its way back by it
 * @param time when it was appended, in epoch milliseconds
 * @param deadline once the partition's clock is past this, the command is refused
 */
public record Envelope(UUID id, long time, long deadline, Command command) {}
