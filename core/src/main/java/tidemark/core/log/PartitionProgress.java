package tidemark.core.log;

/**
 * How far a partition has come.
 *
 * @param position the offset of the last command applied
 * @param clock the latest time that any command carried, by the cluster clock
 * @param term the number of takeovers so far
 * @param rules the version of the rules that the current owner answers by
 */
public record PartitionProgress(long position, long clock, long term, int rules) {
    public static final PartitionProgress START = new PartitionProgress(-1, 0, 0, 0);

    /** Whether the command is one that the first release answered, and that must get the same answer again. */
    public boolean hasFirstRules() {
        return rules < 2;
    }
}
