package tidemark.cluster.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.junit.jupiter.api.Test;
import tidemark.cluster.catalog.IndexCreation;
import tidemark.core.access.Caller;
import tidemark.core.access.Principal;
import tidemark.core.catalog.Catalog;
import tidemark.core.concurrent.SystemEnvironment;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.context.SearchDeadline;
import tidemark.search.field.IndexSchemas;
import tidemark.search.request.SearchRequest;
import tidemark.search.shard.GlobalTermStats;
import tidemark.search.shard.LocalShardSearch;
import tidemark.search.shard.ShardReader;
import tidemark.search.shard.ShardRequest;
import tidemark.search.shard.ShardSearch;
import tidemark.search.shard.ShardTarget;

/** Tests the limits on memory and time of a shard's search, on a real Lucene index. */
class ShardBudgetTest {
    private static final int DOCUMENTS = 20;

    private final Catalog catalog =
            new IndexCreation(1, new SystemEnvironment()).create(Catalog.EMPTY, "houses", Json.object());
    private final ShardTarget target = SearchScope.of(List.of(), Principal.SUPERUSER)
            .resolve(catalog, Caller.SUPERUSER, Duration.ZERO, filter -> filter)
            .getFirst();
    private final IndexSchemas schemas = new IndexSchemas();
    private final MemoryBudget budget = new MemoryBudget(1 << 20);

    @Test
    void aPageTooLargeForTheBudgetIsRefusedAndLeavesNothingCharged() throws IOException {
        try (ByteBuffersDirectory files = new ByteBuffersDirectory();
                DirectoryReader reader = largeDocuments(files)) {
            ShardSearch shards = shardsOf(reader);

            assertThatThrownBy(() -> shards.query(request(Json.object().put("size", DOCUMENTS))))
                    .hasMessageContaining("Data too large");
            ObjectNode oneParsed = Json.object().put("size", 1).put("fields", "*");
            assertThatThrownBy(() -> shards.query(request(oneParsed))).hasMessageContaining("Data too large");
            assertThat(budget.usedBytes()).isZero();
            assertThat(reader.getRefCount()).isEqualTo(1);
            assertThat(shards.query(request(Json.object().put("size", 2))).hits())
                    .hasSize(2);
            assertThat(shards.query(request(Json.object().put("timeout", "1nanos")))
                            .timedOut())
                    .isTrue();
        }
    }

    @Test
    void aScrollPageThatTimesOutFailsAndCanBeAskedForAgain() throws IOException {
        SearchLimits limits = SearchLimits.forProcessors(1);
        try (ByteBuffersDirectory files = new ByteBuffersDirectory();
                DirectoryReader reader = largeDocuments(files);
                SearchThreads threads = new SearchThreads(limits);
                MemoryBudget.Account memory = budget.open("pages")) {
            ShardSearch shards = shardsOf(reader);
            Function<Duration, SearchExecution> afterWaiting = waited -> new SearchExecution(
                    shards,
                    threads,
                    new SearchDeadline.Snapshot(waited, Duration.ofHours(1)).resume(() -> false),
                    memory,
                    Stopwatch.createStarted());
            SearchCommand command =
                    SearchCommand.counting(SearchScope.of(List.of(), Principal.SUPERUSER), Json.object());
            SearchSnapshots snapshots = new SearchSnapshots(
                    shards, List.of(target), command.tolerance(), SearchSnapshots.ShardMapper.SEQUENTIAL);
            SearchContexts contexts = new SearchContexts(UUID.randomUUID(), limits, Ticker.systemTicker());
            try (SearchContexts.OpenContext context = contexts.open(
                    SearchContextId.Kind.SCROLL,
                    snapshots,
                    budget.open("scroll"),
                    Duration.ofMinutes(1),
                    Caller.SUPERUSER)) {
                SearchRequest search =
                        SearchRequest.parse(Json.object().put("size", 1).put("timeout", "5m"));
                SearchPlan plan = new SearchPlan(search, context.targets(), Instant.EPOCH, command.tolerance());
                assertThat(afterWaiting
                                .apply(Duration.ZERO)
                                .firstPage(plan, command, context, page -> page)
                                .hits()
                                .hits())
                        .hasSize(1);
                Object position = context.scroll();

                assertThatThrownBy(
                                () -> afterWaiting.apply(Duration.ofMinutes(6)).nextPage(context, page -> page))
                        .hasMessageContaining("has not moved");

                assertThat(context.scroll()).isSameAs(position);
                assertThat(afterWaiting
                                .apply(Duration.ZERO)
                                .nextPage(context, page -> page)
                                .hits()
                                .hits())
                        .hasSize(1);
            }
            contexts.close();
        }
    }

    @Test
    void fielddataLoadsHoweverShortTheTimeout() throws IOException {
        try (ByteBuffersDirectory files = new ByteBuffersDirectory();
                DirectoryReader reader = largeDocuments(files)) {
            ObjectNode body = Json.object().put("timeout", "1nanos");
            body.putObject("aggs").putObject("ids").putObject("terms").put("field", "_id");

            assertThat(shardsOf(reader).query(request(body)).timedOut()).isTrue();
        }
    }

    private ShardSearch shardsOf(DirectoryReader reader) {
        return new LocalShardSearch(
                (shard, generation, position) -> {
                    reader.incRef();
                    return new ShardReader(reader);
                },
                schemas,
                budget);
    }

    private ShardRequest request(ObjectNode body) {
        return new ShardRequest(
                SearchRequest.parse(body),
                target,
                Instant.EPOCH,
                GlobalTermStats.NONE,
                BucketScope.SOLE_SHARD,
                null,
                new SearchDeadline(Duration.ofMinutes(1), () -> false));
    }

    private DirectoryReader largeDocuments(Directory files) throws IOException {
        Source source = Source.of(Map.of("notes", "x".repeat(100_000)));
        try (IndexWriter writer = new IndexWriter(files, new IndexWriterConfig())) {
            for (int i = 0; i < DOCUMENTS; i++) {
                StoredDocument document = new StoredDocument(new Revision(1, i, 1), null, source);
                writer.addDocuments(schemas.of(target.index()).documents("house-" + i, document));
            }
        }
        return DirectoryReader.open(files);
    }
}
