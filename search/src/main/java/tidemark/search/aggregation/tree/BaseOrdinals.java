package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.OrdinalMap;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.LongValues;
import org.apache.lucene.util.packed.PackedInts;
import org.jspecify.annotations.Nullable;
import tidemark.search.context.SegmentCache;

/** Numbers the terms of a shard's large segments in order. It is immutable, and holds no reader. */
final class BaseOrdinals implements Accountable {
    private final List<Object> segmentIds;
    private final @Nullable OrdinalMap map;
    private final int size;

    /** The map of each segment as a plain array, which is faster to read. There are none if they would be too large. */
    private final int @Nullable [][] tables;

    private final long bytes;

    BaseOrdinals(
            List<LeafReaderContext> segments,
            IOFunction<LeafReaderContext, SortedSetDocValues> values,
            long maxTableBytes,
            ArrayAllocator memory)
            throws IOException {
        segmentIds = segments.stream().map(SegmentCache::idOf).toList();
        SortedSetDocValues[] opened = new SortedSetDocValues[segments.size()];
        long terms = 0;
        for (int i = 0; i < opened.length; i++) {
            opened[i] = values.apply(segments.get(i));
            terms += opened[i].getValueCount();
        }
        if (opened.length <= 1) {
            map = null;
            tables = null;
            size = Math.toIntExact(terms);
            bytes = 0;
            return;
        }
        long tableBytes = terms * Integer.BYTES;
        memory.charge(tableBytes);
        map = OrdinalMap.build(null, opened, PackedInts.DEFAULT);
        size = Math.toIntExact(map.getValueCount());
        tables = tableBytes > maxTableBytes ? null : unpack(map, opened);
        bytes = map.ramBytesUsed() + (tables == null ? 0 : tableBytes);
    }

    /** Opens the terms in a reader that has the same segments, in any order. */
    Reader reader(List<LeafReaderContext> segments, IOFunction<LeafReaderContext, SortedSetDocValues> values) {
        LeafReaderContext[] ordered = new LeafReaderContext[segments.size()];
        for (LeafReaderContext segment : segments) {
            ordered[segmentIds.indexOf(SegmentCache.idOf(segment))] = segment;
        }
        return new Reader(ordered, values);
    }

    @Override
    public long ramBytesUsed() {
        return bytes;
    }

    private static int[][] unpack(OrdinalMap map, SortedSetDocValues[] segments) {
        int[][] tables = new int[segments.length][];
        for (int i = 0; i < tables.length; i++) {
            LongValues packed = map.getGlobalOrds(i);
            tables[i] = new int[(int) segments[i].getValueCount()];
            Arrays.setAll(tables[i], ord -> (int) packed.get(ord));
        }
        return tables;
    }

    /** Looks up terms for one search. It opens a segment's terms dictionary only when it needs it. Not thread-safe. */
    final class Reader {
        private final LeafReaderContext[] segments;
        private final IOFunction<LeafReaderContext, SortedSetDocValues> values;
        private final @Nullable SortedSetDocValues[] dictionaries;

        private Reader(LeafReaderContext[] segments, IOFunction<LeafReaderContext, SortedSetDocValues> values) {
            this.segments = segments;
            this.values = values;
            this.dictionaries = new SortedSetDocValues[segments.length];
        }

        int size() {
            return size;
        }

        /** Returns a term in a buffer that the next call may reuse. */
        BytesRef term(int ord) throws IOException {
            return map == null
                    ? dictionary(0).lookupOrd(ord)
                    : dictionary(map.getFirstSegmentNumber(ord)).lookupOrd(map.getFirstSegmentOrd(ord));
        }

        /** Returns the ordinal of a term, or if it is absent, {@code -insertionPoint - 1}. */
        int find(BytesRef term) throws IOException {
            long next = size;
            for (int i = 0; i < segments.length; i++) {
                SortedSetDocValues dictionary = dictionary(i);
                long found = dictionary.lookupTerm(term);
                if (found >= 0) {
                    return (int) packed(i).get(found);
                }
                if (-found - 1 < dictionary.getValueCount()) {
                    next = Math.min(next, packed(i).get(-found - 1));
                }
            }
            return (int) (-next - 1);
        }

        SegmentMapping mapping(LeafReaderContext segment, AddedTerms added) {
            int number = Arrays.asList(segments).indexOf(segment);
            return new SegmentMapping(tables == null ? null : tables[number], packed(number), added);
        }

        private LongValues packed(int segment) {
            return map == null ? LongValues.IDENTITY : map.getGlobalOrds(segment);
        }

        private SortedSetDocValues dictionary(int segment) throws IOException {
            SortedSetDocValues dictionary = dictionaries[segment];
            if (dictionary == null) {
                dictionary = values.apply(segments[segment]);
                dictionaries[segment] = dictionary;
            }
            return dictionary;
        }
    }
}
