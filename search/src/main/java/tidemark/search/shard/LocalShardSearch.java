package tidemark.search.shard;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.search.Explanation;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LRUQueryCache;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryCachingPolicy;
import org.apache.lucene.search.ScoreDoc;
import tidemark.core.error.ErrorType;
import tidemark.core.memory.HeapShare;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.shard.RecentChanges;
import tidemark.core.shard.SearchStatistics;
import tidemark.core.shard.ShardId;
import tidemark.core.write.StoredDocument;
import tidemark.search.aggregation.tree.AggregationCaches;
import tidemark.search.aggregation.tree.TopHitsFetchRequest;
import tidemark.search.fetch.DocumentCache;
import tidemark.search.fetch.ExplanationJson;
import tidemark.search.fetch.SearchHit;
import tidemark.search.fetch.StoredHitReader;
import tidemark.search.field.InMemoryDocumentIndex;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.IndexSchemas;
import tidemark.search.field.StoredHit;
import tidemark.search.query.QueryFailures;
import tidemark.search.request.SearchRequest;
import tidemark.search.script.RuntimeFieldsReader;
import tidemark.search.script.ScriptEnvironment;
import tidemark.search.sort.RankedDoc;

/** Searches the shards whose Lucene indices are in this process. It is thread-safe, and works on the calling thread. */
public final class LocalShardSearch implements ShardSearch {
    private static final int CACHED_FILTERS = 1000;

    private final ShardReaders readers;
    private final IndexSchemas schemas;
    private final MemoryBudget budget;
    private final AggregationCaches aggregationCaches = new AggregationCaches();
    private final LRUQueryCache filterCache = new LRUQueryCache(CACHED_FILTERS, HeapShare.FILTER_CACHE.bytes());
    private final QueryCachingPolicy cachingPolicy = new FilterCachingPolicy();
    private final FilterIndexes filterIndexes = new FilterIndexes(HeapShare.FILTER_INDEXES.bytes());
    private final DocumentCache documentCache = new DocumentCache(HeapShare.DOCUMENT_CACHE.bytes());
    private final RequestCache requestCache = new RequestCache(HeapShare.REQUEST_CACHE.bytes());
    private final PinnedReaders pinned = new PinnedReaders();
    private final WorkMeter queries = new WorkMeter();
    private final WorkMeter fetches = new WorkMeter();

    public LocalShardSearch(ShardReaders readers, IndexSchemas schemas, MemoryBudget budget) {
        this.readers = readers;
        this.schemas = schemas;
        this.budget = budget;
    }

    @FunctionalInterface
    private interface Work<T> {
        T run(GlobalStatsSearcher searcher, PreparedSearch prepared) throws IOException;
    }

    public PinnedReaders pinned() {
        return pinned;
    }

    @Override
    public ReaderChoice.Pinned pin(ShardTarget target) {
        return keep(lease(target));
    }

    @Override
    public ReaderChoice.Pinned overlay(ShardTarget target, List<RecentChanges.Change> changes) {
        try (ShardReader base = lease(target)) {
            return keep(OverlayReader.of(base, schemas.of(target.index()), changes, budget));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void release(List<Long> snapshots) {
        snapshots.forEach(pinned::release);
    }

    @Override
    public GlobalTermStats survey(ShardRequest request) {
        return run(
                request,
                (searcher, prepared) -> searcher.survey(
                        prepared.scoringQuery(), prepared.context().expansions()));
    }

    @Override
    public ShardResult query(ShardRequest request) {
        long start = System.nanoTime();
        try (ShardReader lease = lease(request.target())) {
            return requestCache.get(
                    request,
                    lease.reader(),
                    () -> run(
                            request,
                            request.search().timeout(),
                            lease.reader(),
                            viewFor(request),
                            (searcher, prepared) -> {
                                try (AggregationCaches.Lease caches = aggregationCaches.lease()) {
                                    return new QueryPhase(prepared, searcher).run(caches);
                                }
                            }));
        } finally {
            queries.recordSince(start);
        }
    }

    public SearchStatistics statistics() {
        SearchStatistics.CacheUse filters = new SearchStatistics.CacheUse(
                filterCache.ramBytesUsed(),
                filterCache.getHitCount(),
                filterCache.getMissCount(),
                filterCache.getEvictionCount());
        return new SearchStatistics(queries.total(), fetches.total(), filters, requestCache.use());
    }

    public void clearRequestCache(ShardId shard) {
        requestCache.clear(shard);
    }

    @Override
    public List<SearchHit> fetch(ShardRequest request, List<RankedDoc> docs) {
        long start = System.nanoTime();
        try {
            return run(request, (searcher, prepared) -> prepared.fetch(docs));
        } finally {
            fetches.recordSince(start);
        }
    }

    @Override
    public List<SearchHit> fetchTopHits(ShardRequest request, TopHitsFetchRequest hits) {
        return run(request, (searcher, prepared) -> prepared.fetch(hits));
    }

    @Override
    public List<StoredHit> documents(ShardTarget target, List<RankedDoc> docs) {
        try (ShardReader lease = lease(target);
                MemoryBudget.Account memory = budget.open("documents")) {
            List<LeafReaderContext> segments = lease.reader().leaves();
            StoredHitReader stored = new StoredHitReader(docs, null);
            List<StoredHit> documents = new ArrayList<>();
            for (RankedDoc doc : docs) {
                LeafReaderContext segment = segments.get(ReaderUtil.subIndex(doc.doc(), segments));
                documents.add(stored.read(segment, doc.doc() - segment.docBase));
                memory.charge(documents.getLast().source().size());
            }
            return documents;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Set<String> matching(ShardRequest request, Map<String, StoredDocument> byId) {
        try (ShardReader documents = new ShardReader(InMemoryDocumentIndex.index(schemaOf(request), byId))) {
            return run(request, Optional.empty(), documents.reader(), TermsView.STORED, (searcher, prepared) -> {
                Set<String> ids = new HashSet<>();
                for (ScoreDoc found : searcher.search(prepared.hitsQuery(), byId.size()).scoreDocs) {
                    ids.add(StoredHit.read(searcher.storedFields(), found.doc).id());
                }
                return ids;
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Optional<Explained> explain(ShardRequest request, String id) {
        return run(request, TermsView.LIVE, (searcher, prepared) -> {
            ScoreDoc[] found = searcher.search(IndexSchema.rootOf(id), 1).scoreDocs;
            if (found.length == 0) {
                return Optional.empty();
            }
            Explanation why = searcher.explain(prepared.query(), found[0].doc);
            SearchHit hit =
                    prepared.fetch(List.of(prepared.sort().rank(found[0]))).getFirst();
            return Optional.of(new Explained(why.isMatch(), ExplanationJson.toJson(why), hit));
        });
    }

    @Override
    public String describe(ShardRequest request, boolean rewritten) {
        return run(request, TermsView.LIVE, (searcher, prepared) -> {
            // Rewriting is also what detects that a query has too many clauses.
            Query runnable = searcher.rewrite(prepared.query());
            return (rewritten ? runnable : prepared.query()).toString();
        });
    }

    /** Explanations and profiles list the terms that a query was expanded to, which must not be a purged document's. */
    private static TermsView viewFor(ShardRequest request) {
        SearchRequest search = request.search();
        return search.profile() || search.hits().fetch().explain() ? TermsView.LIVE : TermsView.STORED;
    }

    private <T> T run(ShardRequest request, Work<T> work) {
        return run(request, viewFor(request), work);
    }

    private <T> T run(ShardRequest request, TermsView view, Work<T> work) {
        try (ShardReader lease = lease(request.target())) {
            return run(request, Optional.empty(), lease.reader(), view, work);
        }
    }

    private IndexSchema schemaOf(ShardRequest request) {
        return schemas.of(request.target().index())
                .withDecimalFloats(request.agreed().mixedFloats());
    }

    private <T> T run(
            ShardRequest request, Optional<Duration> timeout, IndexReader reader, TermsView wanted, Work<T> work) {
        IndexSchema schema =
                schemaOf(request).withRuntimeFields(request.search().runtimeFields());
        try (MemoryBudget.Account memory = budget.open("search")) {
            ShardTimer timer = new ShardTimer(request.deadline(), timeout);
            ScriptEnvironment scripts = new ScriptEnvironment(schema, request.now(), timer::check);
            JsonNode roleQuery = request.target().roleQuery().orElse(null);
            IndexReader visible = roleQuery == null ? reader : restrict(reader, roleQuery, request, memory);
            TermsView view = roleQuery == null ? wanted : TermsView.RESTRICTED;
            GlobalStatsSearcher searcher = new GlobalStatsSearcher(
                    RuntimeFieldsReader.wrap(visible, scripts, memory::charge),
                    request.agreed(),
                    timer,
                    filterIndexes,
                    view);
            searcher.setSimilarity(schema.similarity());
            // What a filter matches among some of the terms must not be served to a search that sees others.
            searcher.setQueryCache(view == TermsView.STORED ? filterCache : null);
            searcher.setQueryCachingPolicy(cachingPolicy);
            T result = work.run(searcher, new PreparedSearch(request, schema, searcher, documentCache, memory));
            if (searcher.timer().hasFired()) {
                request.deadline().check();
            }
            return result;
        } catch (ExitingReaderException e) {
            request.deadline().check();
            throw ErrorType.SEARCH_TIMEOUT.exception("Time exceeded");
        } catch (IndexSearcher.TooManyClauses e) {
            throw QueryFailures.tooManyClauses();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The search's own timeout does not apply, since every phase must see the same documents. */
    private IndexReader restrict(
            IndexReader reader, JsonNode roleQuery, ShardRequest request, MemoryBudget.Account memory)
            throws IOException {
        IndexSchema schema = schemas.of(request.target().index());
        ShardTimer timer = new ShardTimer(request.deadline(), Optional.empty());
        ScriptEnvironment scripts = new ScriptEnvironment(schema, request.now(), timer::check);
        TimedSearcher searcher =
                new TimedSearcher(RuntimeFieldsReader.wrap(reader, scripts, memory::charge), timer, filterIndexes);
        searcher.setQueryCache(filterCache);
        searcher.setQueryCachingPolicy(cachingPolicy);
        return RoleFilter.restrict(reader, searcher, schema, roleQuery, request.now(), memory::charge);
    }

    private ReaderChoice.Pinned keep(ShardReader lease) {
        return new ReaderChoice.Pinned(pinned.keep(lease), false, lease.position());
    }

    private ShardReader lease(ShardTarget target) {
        return switch (target.reading()) {
            case ReaderChoice.Latest latest ->
                readers.acquire(target.shard(), target.index().generation(), latest.minPosition());
            case ReaderChoice.Pinned kept -> pinned.acquire(kept.snapshot());
            case ReaderChoice.Missed missed -> throw missed.reason().exception();
        };
    }
}
