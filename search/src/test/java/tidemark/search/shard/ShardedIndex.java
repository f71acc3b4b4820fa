package tidemark.search.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.DelegatingAnalyzerWrapper;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.ReaderManager;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.IOSupplier;
import tidemark.core.catalog.DocumentCheck.Scope;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.mapping.Mapping;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.shard.ShardId;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.context.SearchDeadline;
import tidemark.search.fetch.SearchHit;
import tidemark.search.fetch.SearchHits;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.IndexSchemas;
import tidemark.search.merge.MergedPage;
import tidemark.search.query.SavedQueryAnalyzer;
import tidemark.search.query.SavedQueryCheck;
import tidemark.search.request.PagingMode;
import tidemark.search.request.SearchRequest;

/**
 * An index in memory that takes documents and answers whole search bodies, with no node. It calls its shards in the
 * order that the cluster's coordinator does. JSON may be written with single quotes.
 */
public final class ShardedIndex {
    private static final Instant NOW = Instant.parse("2024-05-17T12:00:00Z");

    private final IndexSchemas schemas = new IndexSchemas();
    private final List<IndexWriter> writers = new ArrayList<>();
    private IndexMetadata metadata;
    private int written;

    public ShardedIndex(String settings, String properties) {
        Mapping mapping = Mapping.parse(json("{'properties': " + properties + "}"));
        metadata = IndexMetadata.create(
                "homes", UUID.randomUUID(), IndexSettings.parse(json(settings)), mapping, List.of(0));
        Analyzer byField = new DelegatingAnalyzerWrapper(Analyzer.PER_FIELD_REUSE_STRATEGY) {
            @Override
            protected Analyzer getWrappedAnalyzer(String field) {
                return schemas.of(metadata).indexAnalyzer(field);
            }
        };
        while (writers.size() < metadata.shards().size()) {
            IndexWriterConfig config = schemas.of(metadata)
                    .writerConfig(byField)
                    .setMergeScheduler(new SerialMergeScheduler())
                    .setMaxFullFlushMergeWaitMillis(0);
            writers.add(unchecked(() -> new IndexWriter(new ByteBuffersDirectory(), config)));
        }
    }

    /** Creates an index of the documents, whose ids count from 0. */
    public static ShardedIndex of(int shards, String properties, String... documents) {
        ShardedIndex index = new ShardedIndex("{'number_of_shards': " + shards + "}", properties);
        for (int id = 0; id < documents.length; id++) {
            index.put(Integer.toString(id), documents[id]);
        }
        return index;
    }

    public static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    /** Adds the document's new fields to the mapping, and indexes it unless the checks of a write refuse it. */
    public void put(String id, String document) {
        Source source = Source.of(document.replace('\'', '"'));
        metadata = metadata.withFieldsOf(source);
        new SavedQueryCheck(schemas).check(metadata, source, Scope.WHOLE);
        StoredDocument stored = new StoredDocument(new Revision(1, written++, 1), null, source);
        unchecked(() -> writerOf(id)
                .updateDocuments(
                        IndexSchema.idTerm(id),
                        SavedQueryAnalyzer.withRequirements(
                                schemas.of(metadata), schemas.of(metadata).documents(id, stored))));
    }

    public void delete(String id) throws IOException {
        writerOf(id).deleteDocuments(IndexSchema.idTerm(id));
    }

    /** Ends the current segment of each shard. */
    public void flush() throws IOException {
        for (IndexWriter writer : writers) {
            writer.flush();
        }
    }

    public JsonNode search(String body) {
        return query().search(body);
    }

    /** Returns the ids of the hits, in order. */
    public List<String> ids(String body) {
        return search(body)
                .at("/hits/hits")
                .valueStream()
                .map(hit -> hit.path("_id").asText())
                .toList();
    }

    /** Returns the reason for which a search is refused as a bad request. */
    public String refusal(String body) {
        TidemarkException refusal = catchThrowableOfType(TidemarkException.class, () -> search(body));
        assertThat(refusal).as("the refusal of %.200s", body).isNotNull();
        assertThat(refusal.failure().status()).isEqualTo(400);
        return refusal.failure().reason();
    }

    /** Starts a search that needs more than a body. */
    public Searcher query() {
        return new Searcher(this);
    }

    private IndexWriter writerOf(String id) {
        return writers.get(metadata.shardFor(id, null).number());
    }

    @CanIgnoreReturnValue
    private static <T> T unchecked(IOSupplier<T> work) {
        try {
            return work.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The indices of a search, and the options that a client would put in the URL. */
    public static final class Searcher {
        private final List<ShardedIndex> indices = new ArrayList<>();
        private final Map<ShardId, ReaderManager> readers = new HashMap<>();
        private final MemoryBudget budget = new MemoryBudget(1 << 28);
        private final LocalShardSearch shards = new LocalShardSearch(this::open, new IndexSchemas(), budget);
        private List<JsonNode> aliasFilters = List.of();
        private Optional<JsonNode> roleQuery = Optional.empty();
        private boolean globalScores;
        private boolean typedKeys;

        private Searcher(ShardedIndex first) {
            indices.add(first);
        }

        @CanIgnoreReturnValue
        public Searcher and(ShardedIndex other) {
            indices.add(other);
            return this;
        }

        @CanIgnoreReturnValue
        public Searcher aliasFilter(String filter) {
            aliasFilters = List.of(json(filter));
            return this;
        }

        @CanIgnoreReturnValue
        public Searcher roleQuery(String query) {
            roleQuery = Optional.of(json(query));
            return this;
        }

        @CanIgnoreReturnValue
        public Searcher globalScores(boolean wanted) {
            globalScores = wanted;
            return this;
        }

        @CanIgnoreReturnValue
        public Searcher typedKeys() {
            typedKeys = true;
            return this;
        }

        public JsonNode search(String body) {
            return Json.parse(text(body));
        }

        /** Returns the reply as text, which shows the exact digits of its numbers. */
        public String text(String body) {
            SearchRequest search = SearchRequest.parse((ObjectNode) json(body));
            PagingMode.WINDOW.check(search);
            indices.forEach(index -> PagingMode.WINDOW.checkLimits(search, index.metadata.settings()));
            List<ShardTarget> targets = pinShards();
            try (MemoryBudget.Account memory = budget.open("search")) {
                List<ShardRequest> local = requests(search, targets, GlobalTermStats.ofMappings(targets));
                List<ShardRequest> requests = globalScores
                        ? requests(
                                search,
                                targets,
                                GlobalTermStats.among(
                                        local.stream().map(shards::survey).toList()))
                        : local;
                return new String(Json.write(json -> answer(search, requests, memory, json)), StandardCharsets.UTF_8);
            } finally {
                shards.release(targets.stream()
                        .map(target -> ((ReaderChoice.Pinned) target.reading()).snapshot())
                        .toList());
            }
        }

        private void answer(
                SearchRequest search, List<ShardRequest> requests, MemoryBudget.Account memory, JsonGenerator json)
                throws IOException {
            List<ShardResult> results = requests.stream().map(shards::query).toList();
            MergedPage page = MergedPage.of(search, results);
            List<SearchHit> hits = requests.size() == 1
                    ? results.getFirst().hits()
                    : page.docs().stream()
                            .flatMap(doc -> shards.fetch(requests.get(doc.shard()), List.of(doc)).stream())
                            .toList();
            json.writeStartObject();
            json.writeBooleanField("terminated_early", results.stream().anyMatch(ShardResult::terminatedEarly));
            new SearchHits(page.total(), page.maxScore(), hits).writeField(json, false);
            List<PartialResult> partials = results.stream()
                    .map(ShardResult::aggregations)
                    .filter(Objects::nonNull)
                    .toList();
            if (!partials.isEmpty()) {
                ReduceContext reduction = new ReduceContext(typedKeys, memory, () -> {});
                JsonNode aggregations = search.aggregations().reduce(partials, reduction);
                reduction.fetchHits(top -> shards.fetchTopHits(requests.get(top.shard()), top), false);
                json.writeFieldName("aggregations");
                json.writeTree(aggregations);
            }
            if (search.profile()) {
                json.writeObjectField(
                        "profile", results.stream().map(ShardResult::profile).toList());
            }
            if (!search.suggesters().isEmpty()) {
                json.writeFieldName("suggest");
                search.suggesters()
                        .write(
                                json,
                                results.stream().map(ShardResult::suggestions).toList(),
                                typedKeys);
            }
            json.writeEndObject();
        }

        private List<ShardTarget> pinShards() {
            ReaderChoice latest = new ReaderChoice.Latest(SearchPreference.DEFAULT, Duration.ZERO);
            List<ShardTarget> targets = new ArrayList<>();
            for (ShardedIndex index : indices) {
                for (ShardId shard : index.metadata.shards()) {
                    ShardTarget live =
                            new ShardTarget(index.metadata, shard, targets.size(), aliasFilters, roleQuery, 1, latest);
                    targets.add(live.at(shards.pin(live)));
                }
            }
            return targets;
        }

        private ShardReader open(ShardId shard, long unusedGeneration, long unusedPosition) {
            ShardedIndex owner = indices.stream()
                    .filter(index -> index.metadata.uuid().equals(shard.index()))
                    .findFirst()
                    .orElseThrow();
            ReaderManager manager = readers.computeIfAbsent(
                    shard, key -> unchecked(() -> new ReaderManager(owner.writers.get(shard.number()))));
            return new ShardReader(unchecked(() -> {
                manager.maybeRefreshBlocking();
                return manager.acquire();
            }));
        }

        private static List<ShardRequest> requests(
                SearchRequest search, List<ShardTarget> targets, GlobalTermStats stats) {
            SearchDeadline deadline = new SearchDeadline(Duration.ofMinutes(1), () -> false);
            return targets.stream()
                    .map(target -> new ShardRequest(
                            search,
                            target,
                            NOW,
                            stats,
                            targets.size() == 1 ? BucketScope.SOLE_SHARD : BucketScope.EXHAUSTIVE,
                            null,
                            deadline))
                    .toList();
        }
    }
}
