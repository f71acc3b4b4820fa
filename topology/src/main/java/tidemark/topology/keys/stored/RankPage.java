package tidemark.topology.keys.stored;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;

/** A mutable page of a {@link RankTree}. */
record RankPage(boolean leaf, List<Row> rows) {
    private static final int MAX_ROWS = 64;
    private static final int MAX_BYTES = 16 << 10;

    /**
     * A member in a leaf, or a child page and its member count in a branch. In a branch, {@code entry} is a lower bound
     * on the child's members (except in the first row), and all members under earlier rows sort before it.
     */
    record Row(ScoredMember entry, long child, long count) {
        static Row of(ScoredMember entry) {
            return new Row(entry, 0, 1);
        }

        Row counting(long members) {
            return new Row(entry, child, members);
        }
    }

    static RankPage decode(Decoder in) {
        boolean leaf = in.flag();
        return new RankPage(leaf, in.list(() -> {
            ScoredMember entry = new ScoredMember(Double.longBitsToDouble(in.int64()), in.bytes());
            return leaf ? Row.of(entry) : new Row(entry, in.int64(), in.int64());
        }));
    }

    Encoder encode() {
        Encoder out = Encoder.value(48 * rows.size()).flag(leaf).int32(rows.size());
        for (Row row : rows) {
            out.int64(Double.doubleToLongBits(row.entry().score()))
                    .bytes(row.entry().member());
            if (!leaf) {
                out.int64(row.child()).int64(row.count());
            }
        }
        return out;
    }

    /**
     * Returns the first row that fails the test in a leaf, or in a branch the row under which the test stops holding.
     */
    int boundary(Predicate<ScoredMember> test) {
        int low = leaf ? 0 : 1;
        for (int high = rows.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(rows.get(middle).entry())) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return leaf ? low : low - 1;
    }

    long countBefore(int row) {
        return rows.subList(0, row).stream().mapToLong(Row::count).sum();
    }

    /**
     * Returns whether the page must split. A page with under four rows never does, or the tree would stop branching.
     */
    boolean isOverfull() {
        return rows.size() > MAX_ROWS
                || (rows.size() >= 4
                        && rows.stream()
                                        .mapToLong(row -> row.entry().member().length)
                                        .sum()
                                > MAX_BYTES);
    }

    /** Moves {@code row} and all later rows to a new page, and returns that page. */
    RankPage splitAt(int row) {
        List<Row> moved = rows.subList(row, rows.size());
        RankPage rest = new RankPage(leaf, new ArrayList<>(moved));
        moved.clear();
        return rest;
    }
}
