package tidemark.core.log;

/**
 * How far a partition's state machine has got in its log.
 *
 * @param position the offset of the last command applied
 * @param clock the latest time that any command carried, by the cluster clock
 * @param term the number of takeovers so far
 * @param rules the version of the state machine's rules that the current owner applies
 */
public record PartitionProgress(long position, long clock, long term, int rules) {
    public static final PartitionProgress START = new PartitionProgress(-1, 0, 0, 0);

    /** Returns whether version 1 of the rules is in force. A replay must repeat the answers that those rules gave. */
    public boolean hasFirstRules() {
        return rules < 2;
    }
}
