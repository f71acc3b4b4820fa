package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.PointValues.PointTree;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.IOFunction;
import tidemark.core.error.TidemarkException;
import tidemark.search.context.PointCodes;

/**
 * Answers from the points of a numeric field. They form a tree in the order of the values, in which each node knows its
 * size and its bounds.
 *
 * @param docValues reads the same numbers that the points hold
 */
record PointsIndex(String field, IOFunction<LeafReaderContext, CodeReader> docValues) implements ColumnIndex {
    /** Reading and rounding a point takes as long as this many doc values. */
    private static final int DOC_VALUES_PER_POINT = 3;

    @Override
    public boolean count(LeafReaderContext leaf, LongUnaryOperator rounding, Counts counts) throws IOException {
        PointValues points = leaf.reader().getPointValues(field);
        // A document with two values in one bucket would count twice.
        if (points == null || points.size() != points.getDocCount() || !DeletedDocs.areFew(leaf.reader())) {
            return false;
        }
        PointTree tree = points.getPointTree();
        long affordable = leaf.reader().maxDoc() / DOC_VALUES_PER_POINT;
        try {
            if (pointsToRead(tree.clone(), rounding, affordable) > affordable) {
                return false;
            }
        } catch (TidemarkException outOfRange) {
            // The value that cannot be rounded is an error only if its document is live.
            return false;
        }
        count(tree, rounding, counts);
        DeletedDocs.subtract(leaf.reader(), docValues.apply(leaf), rounding, counts);
        return true;
    }

    @Override
    public OptionalLong extreme(LeafReaderContext leaf, boolean highest) throws IOException {
        PointValues points = leaf.reader().getPointValues(field);
        Bits live = leaf.reader().getLiveDocs();
        if (points == null || !DeletedDocs.areFew(leaf.reader())) {
            return OptionalLong.empty();
        }
        if (live == null) {
            return OptionalLong.of(
                    PointCodes.decode(highest ? points.getMaxPackedValue() : points.getMinPackedValue()));
        }
        return extreme(points.getPointTree(), live, highest);
    }

    /** Returns the size of the leaves that span several buckets. It stops once that is above the limit. */
    private static long pointsToRead(PointTree node, LongUnaryOperator rounding, long limit) throws IOException {
        if (isInOneBucket(node, rounding)) {
            return 0;
        }
        if (!node.moveToChild()) {
            return node.size();
        }
        long points = 0;
        do {
            points += pointsToRead(node, rounding, limit - points);
        } while (points <= limit && node.moveToSibling());
        node.moveToParent();
        return points;
    }

    private static void count(PointTree node, LongUnaryOperator rounding, Counts counts) throws IOException {
        if (isInOneBucket(node, rounding)) {
            counts.add(rounding.applyAsLong(PointCodes.decode(node.getMinPackedValue())), (int) node.size());
        } else if (node.moveToChild()) {
            do {
                count(node, rounding, counts);
            } while (node.moveToSibling());
            node.moveToParent();
        } else {
            node.visitDocValues(
                    (EveryPoint) (doc, value) -> counts.add(rounding.applyAsLong(PointCodes.decode(value)), 1));
        }
    }

    private static OptionalLong extreme(PointTree node, Bits live, boolean highest) throws IOException {
        if (!node.moveToChild()) {
            LongSummaryStatistics values = new LongSummaryStatistics();
            node.visitDocValues((EveryPoint) (doc, value) -> {
                if (live.get(doc)) {
                    values.accept(PointCodes.decode(value));
                }
            });
            return values.getCount() == 0
                    ? OptionalLong.empty()
                    : OptionalLong.of(highest ? values.getMax() : values.getMin());
        }
        List<PointTree> children = new ArrayList<>();
        do {
            children.add(node.clone());
        } while (node.moveToSibling());
        for (PointTree child : highest ? children.reversed() : children) {
            OptionalLong found = extreme(child, live, highest);
            if (found.isPresent()) {
                return found;
            }
        }
        return OptionalLong.empty();
    }

    private static boolean isInOneBucket(PointTree node, LongUnaryOperator rounding) {
        return rounding.applyAsLong(PointCodes.decode(node.getMinPackedValue()))
                == rounding.applyAsLong(PointCodes.decode(node.getMaxPackedValue()));
    }

    /** A visitor that asks for the value of every point. */
    @FunctionalInterface
    private interface EveryPoint extends PointValues.IntersectVisitor {
        @Override
        default void visit(int doc) {
            throw new IllegalStateException("a point was visited without its value");
        }

        @Override
        default PointValues.Relation compare(byte[] min, byte[] max) {
            return PointValues.Relation.CELL_CROSSES_QUERY;
        }
    }
}
