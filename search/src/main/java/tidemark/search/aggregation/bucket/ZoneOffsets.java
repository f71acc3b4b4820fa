package tidemark.search.aggregation.bucket;

import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import tidemark.search.aggregation.tree.ArrayAllocator;

/**
 * Gives a time zone's offset at a time, both in milliseconds. It remembers the offsets in periods of about twelve days,
 * because the zone's rules take far longer to ask. Not thread-safe.
 */
final class ZoneOffsets implements LongUnaryOperator {
    private static final int BYTES = 4096;

    private static final int PERIOD_BITS = 30;
    private static final int SLOTS = BYTES / (2 * Long.BYTES);
    private static final long CHANGES = Long.MIN_VALUE;

    private final ZoneRules rules;
    private final long[] periods = new long[SLOTS];
    private final long[] offsets = new long[SLOTS];

    private ZoneOffsets(ZoneRules rules) {
        this.rules = rules;
        Arrays.fill(periods, Long.MIN_VALUE);
    }

    static LongUnaryOperator of(ZoneRules rules, ArrayAllocator memory) {
        if (rules.isFixedOffset()) {
            long offset = at(rules, 0);
            return millis -> offset;
        }
        memory.charge(BYTES);
        return new ZoneOffsets(rules);
    }

    static long at(ZoneRules rules, long millis) {
        return rules.getOffset(Instant.ofEpochMilli(millis)).getTotalSeconds() * 1000L;
    }

    @Override
    public long applyAsLong(long millis) {
        long period = millis >> PERIOD_BITS;
        int slot = (int) period & (SLOTS - 1);
        if (periods[slot] != period) {
            long start = period << PERIOD_BITS;
            ZoneOffsetTransition next = rules.nextTransition(Instant.ofEpochMilli(start));
            boolean changes = next != null && (next.toEpochSecond() * 1000) >> PERIOD_BITS == period;
            periods[slot] = period;
            offsets[slot] = changes ? CHANGES : at(rules, start);
        }
        return offsets[slot] == CHANGES ? at(rules, millis) : offsets[slot];
    }
}
