package tidemark.search.aggregation.tree;

import tidemark.core.memory.HeapShare;

/** What aggregations keep from one search to the next. Each node has one instance. */
public record AggregationCaches(GlobalOrdinals ordinals, DecodedColumns columns) {

    /** The caches as one search of one shard uses them. It must be closed when that search ends. */
    public record Lease(GlobalOrdinals ordinals, DecodedColumns.Lease columns) implements AutoCloseable {
        @Override
        public void close() {
            columns.close();
        }
    }

    public AggregationCaches() {
        this(new GlobalOrdinals(), new DecodedColumns(HeapShare.DECODED_COLUMNS.bytes()));
    }

    public Lease lease() {
        return new Lease(ordinals, columns.lease());
    }
}
