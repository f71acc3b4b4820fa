package tidemark.search.shard;

import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.CheckedIntConsumer;
import org.apache.lucene.search.CollectionTerminatedException;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.DocIdStream;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;

/**
 * Counts the matches that it passes to another collector. Lucene's MultiCollector would pass them one by one, whereas
 * this keeps them in batches. If the other collector needs no more of a segment, this goes on counting alone.
 */
final class CountingCollector implements Collector {
    private static final int BATCH_SIZE = 512;

    private final HitCountCollector counter;
    private final Collector other;
    private final Batch batch = new Batch();

    CountingCollector(HitCountCollector counter, Collector other) {
        this.counter = counter;
        this.other = other;
    }

    @Override
    public ScoreMode scoreMode() {
        return other.scoreMode();
    }

    @Override
    public void setWeight(Weight weight) {
        counter.setWeight(weight);
        other.setWeight(weight);
    }

    @Override
    public LeafCollector getLeafCollector(LeafReaderContext segment) throws IOException {
        try {
            return new Leaf(other.getLeafCollector(segment));
        } catch (CollectionTerminatedException needsNoDocuments) {
            return counter.getLeafCollector(segment);
        }
    }

    private final class Leaf implements LeafCollector {
        private final LeafCollector in;
        private boolean hasEnough;

        Leaf(LeafCollector in) {
            this.in = in;
        }

        @Override
        public void setScorer(Scorable scorer) throws IOException {
            in.setScorer(scorer);
        }

        @Override
        public void collect(int doc) throws IOException {
            counter.add(1);
            try {
                if (!hasEnough) {
                    in.collect(doc);
                }
            } catch (CollectionTerminatedException e) {
                hasEnough = true;
            }
        }

        @Override
        public void collectRange(int min, int max) throws IOException {
            counter.add(max - min);
            try {
                if (!hasEnough) {
                    in.collectRange(min, max);
                }
            } catch (CollectionTerminatedException e) {
                hasEnough = true;
            }
        }

        @Override
        public void collect(DocIdStream stream) throws IOException {
            try {
                while (!hasEnough && batch.fillFrom(stream)) {
                    counter.add(batch.end);
                    in.collect(batch);
                }
            } catch (CollectionTerminatedException e) {
                hasEnough = true;
            }
            if (hasEnough) {
                counter.add(stream.count());
            }
        }

        @Override
        public void finish() throws IOException {
            in.finish();
        }
    }

    /** A part of a stream, which can be counted before the other collector consumes it. */
    private static final class Batch extends DocIdStream {
        private final int[] docs = new int[BATCH_SIZE];
        private int next;
        private int end;

        boolean fillFrom(DocIdStream stream) {
            next = 0;
            end = stream.intoArray(docs);
            return end > 0;
        }

        @Override
        public void forEach(int upTo, CheckedIntConsumer<IOException> consumer) throws IOException {
            while (next < end && docs[next] < upTo) {
                consumer.accept(docs[next++]);
            }
        }

        @Override
        public int count(int upTo) {
            int count = countBelow(upTo);
            next += count;
            return count;
        }

        @Override
        public int intoArray(int upTo, int[] array) {
            int count = Math.min(countBelow(upTo), array.length);
            System.arraycopy(docs, next, array, 0, count);
            next += count;
            return count;
        }

        @Override
        public boolean mayHaveRemaining() {
            return next < end;
        }

        private int countBelow(int upTo) {
            int found = Arrays.binarySearch(docs, next, end, upTo);
            return (found < 0 ? -found - 1 : found) - next;
        }
    }
}
