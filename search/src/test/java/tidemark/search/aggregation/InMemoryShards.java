package tidemark.search.aggregation;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.QueryTimeout;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.CollectorManager;
import org.apache.lucene.search.FilterCollector;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Weight;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.core.mapping.Mapping;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.AggregationCaches;
import tidemark.search.aggregation.tree.AggregationCollector;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.aggregation.tree.DecodedColumns;
import tidemark.search.aggregation.tree.InexactBucketsException;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.IndexSchemas;
import tidemark.search.query.Clause;
import tidemark.search.query.QueryContext;
import tidemark.search.query.QueryDslParser;

/** An index in memory. Each shard has several segments, and deleted documents that must leave no trace. */
final class InMemoryShards implements AutoCloseable {
    static final Instant NOW = Instant.parse("2024-06-15T12:00:00Z");

    private final List<Shard> shards = new ArrayList<>();
    private final AggregationCaches caches = new AggregationCaches();
    private final AggregationCaches withoutColumns = new AggregationCaches(caches.ordinals(), new DecodedColumns(0));
    private int largestSegmentCollected;
    private long bytesCollected;
    private boolean neededSecondRound;
    private @Nullable QueryTimeout timeout;

    private record Shard(IndexSchema schema, DirectoryReader reader) {}

    /** Lets tests write JSON with single quotes. */
    static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    InMemoryShards add(String mapping, int count, List<JsonNode> documents) throws IOException {
        return add(Mapping.parse(json(mapping)), count, documents);
    }

    InMemoryShards add(Mapping mapping, int count, List<JsonNode> documents) throws IOException {
        IndexSchema schema = schema(mapping);
        for (int shard = 0; shard < count; shard++) {
            IndexWriterConfig config = new IndexWriterConfig().setMergePolicy(NoMergePolicy.INSTANCE);
            try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config)) {
                writer.addDocuments(schema.documents("gone", stored(json("{'tag': 'gone', 'floor': 999}"))));
                for (int id = shard; id < documents.size(); id += count) {
                    writer.addDocuments(schema.documents(String.valueOf(id), stored(documents.get(id))));
                    if (id / count == 20 || id / count == 60) {
                        writer.flush();
                    }
                }
                writer.deleteDocuments(IndexSchema.idTerm("gone"));
                shards.add(new Shard(schema, DirectoryReader.open(writer)));
            }
        }
        return this;
    }

    /** Adds one shard, in which a segment ends after each of the given documents. */
    InMemoryShards addShard(String mapping, List<JsonNode> documents, Set<Integer> segmentEnds, IntPredicate deleted)
            throws IOException {
        IndexSchema schema = schema(Mapping.parse(json(mapping)));
        IndexWriterConfig config = new IndexWriterConfig().setMergePolicy(NoMergePolicy.INSTANCE);
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config)) {
            for (int id = 0; id < documents.size(); id++) {
                writer.addDocuments(schema.documents(String.valueOf(id), stored(documents.get(id))));
                if (deleted.test(id)) {
                    writer.deleteDocuments(IndexSchema.idTerm(String.valueOf(id)));
                }
                if (segmentEnds.contains(id)) {
                    writer.flush();
                }
            }
            shards.add(new Shard(schema, DirectoryReader.open(writer)));
        }
        return this;
    }

    /** Returns the size of the largest segment whose documents the last search had to collect. */
    int largestSegmentCollected() {
        return largestSegmentCollected;
    }

    /** Returns the memory that the last search charged on its shards. */
    long bytesCollected() {
        return bytesCollected;
    }

    JsonNode aggregateUntil(QueryTimeout limit, String aggs) throws IOException {
        timeout = limit;
        try {
            return aggregate(aggs);
        } finally {
            timeout = null;
        }
    }

    JsonNode aggregate(String aggs) throws IOException {
        return aggregate(json("{'match_all': {}}"), json(aggs), new MemoryBudget(1 << 28));
    }

    JsonNode aggregate(JsonNode query, JsonNode aggs, MemoryBudget budget) throws IOException {
        return aggregate(query, aggs, budget, false);
    }

    /** Aggregates as below a parent with many buckets in a search with scores, where no shortcut applies. */
    JsonNode aggregateOneByOne(JsonNode query, JsonNode aggs, MemoryBudget budget) throws IOException {
        return aggregate(query, aggs, budget, true);
    }

    private JsonNode aggregate(JsonNode query, JsonNode aggs, MemoryBudget budget, boolean oneByOne)
            throws IOException {
        neededSecondRound = false;
        try {
            return aggregate(query, aggs, budget, oneByOne, BucketScope.FREQUENT_TERMS);
        } catch (InexactBucketsException e) {
            neededSecondRound = true;
            return aggregate(query, aggs, budget, oneByOne, BucketScope.EXHAUSTIVE);
        }
    }

    boolean neededSecondRound() {
        return neededSecondRound;
    }

    private JsonNode aggregate(JsonNode query, JsonNode aggs, MemoryBudget budget, boolean oneByOne, BucketScope scope)
            throws IOException {
        largestSegmentCollected = 0;
        Aggregations aggregations = Aggregations.parse(JsonCursor.of(aggs, "aggs", ErrorType.PARSING));
        Clause clause = QueryDslParser.parse(JsonCursor.of(query, "query", ErrorType.PARSING));
        try (MemoryBudget.Account memory = budget.open("aggregations");
                AggregationCaches.Lease lease = (oneByOne ? withoutColumns : caches).lease()) {
            List<PartialResult> partials = new ArrayList<>();
            for (Shard shard : shards) {
                IndexSearcher searcher = new IndexSearcher(shard.reader());
                if (timeout != null) {
                    searcher.setTimeout(timeout);
                }
                QueryContext context = new QueryContext(shard.schema(), searcher, NOW);
                Query roots = shard.schema().hasNested() ? IndexSchema.scopeFilter("") : MatchAllDocsQuery.INSTANCE;
                Query matching = new BooleanQuery.Builder()
                        .add(clause.toQuery(context), BooleanClause.Occur.MUST)
                        .add(roots, BooleanClause.Occur.FILTER)
                        .build();
                AggregationContext top = new AggregationContext(
                        context,
                        roots,
                        matching,
                        partials.size(),
                        shards.size() == 1 ? BucketScope.SOLE_SHARD : scope,
                        timeout != null,
                        lease,
                        new ArrayAllocator(memory::charge));
                AggregationCollector collector = oneByOne
                        ? new AggregationCollector(
                                AggregationParser.parse(JsonCursor.of(aggs, "aggs", ErrorType.PARSING))
                                        .open(top.inBuckets()),
                                true,
                                top.memory())
                        : aggregations.collector(top);
                partials.add(searcher.search(matching, observing(collector, oneByOne)));
            }
            bytesCollected = memory.chargedBytes();
            return Json.parse(Json.bytes(aggregations.reduce(partials, new ReduceContext(false, memory, () -> {}))));
        }
    }

    @Override
    public void close() throws IOException {
        for (Shard shard : shards) {
            shard.reader().close();
        }
    }

    private CollectorManager<Collector, PartialResult> observing(AggregationCollector collector, boolean hidesQuery) {
        return new CollectorManager<>() {
            @Override
            public Collector newCollector() {
                return new FilterCollector(collector) {
                    @Override
                    public void setWeight(Weight weight) {
                        if (!hidesQuery) {
                            super.setWeight(weight);
                        }
                    }

                    @Override
                    public LeafCollector getLeafCollector(LeafReaderContext leaf) throws IOException {
                        LeafCollector opened = super.getLeafCollector(leaf);
                        largestSegmentCollected =
                                Math.max(largestSegmentCollected, leaf.reader().maxDoc());
                        return opened;
                    }
                };
            }

            @Override
            public PartialResult reduce(Collection<Collector> collectors) throws IOException {
                return collector.finish();
            }
        };
    }

    private IndexSchema schema(Mapping mapping) {
        return new IndexSchemas()
                .of(IndexMetadata.create(
                        "homes", new UUID(0, shards.size()), IndexSettings.DEFAULT, mapping, List.of(0)));
    }

    private static StoredDocument stored(JsonNode document) {
        return new StoredDocument(new Revision(1, 0, 1), null, new Source(Json.bytes(document)));
    }
}
