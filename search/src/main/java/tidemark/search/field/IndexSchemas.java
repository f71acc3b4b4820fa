package tidemark.search.field;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.UUID;
import tidemark.core.catalog.DocumentCheck;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.json.Source;
import tidemark.search.analysis.AnalysisLimits;
import tidemark.search.analysis.IndexAnalyzers;

/**
 * One node's cache of schemas. It is thread-safe and needs no closing. Pass it only metadata that the catalog has
 * committed, because the cache key is just the index's id, version and generation.
 */
public final class IndexSchemas implements DocumentCheck {
    private static final int MAX_SCHEMAS = 2000;
    private static final Duration IDLE_TIME = Duration.ofMinutes(5);

    private final FielddataCache fielddata = new FielddataCache();
    private final Cache<Version, IndexSchema> schemas = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MAX_SCHEMAS)
            .expireAfterAccess(IDLE_TIME)
            .build();
    /** Versions of an index, and indices without analysis settings, share their analyzers while any is in use. */
    private final Cache<Analysis, IndexAnalyzers> analyzers =
            Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

    private record Version(UUID index, long version, long generation) {}

    /**
     * The cache key for analyzers. It includes the limits, because they also apply to chains that {@code _analyze}
     * defines inline.
     */
    private record Analysis(JsonNode definitions, AnalysisLimits limits) {
        static Analysis of(IndexSettings settings) {
            return new Analysis(
                    settings.analysis(), new AnalysisLimits(settings.maxNgramDiff(), settings.maxShingleDiff()));
        }

        IndexAnalyzers build() {
            return IndexAnalyzers.of(definitions, limits);
        }
    }

    public IndexSchema of(IndexMetadata metadata) {
        Version wanted = new Version(metadata.uuid(), metadata.version(), metadata.generation());
        IndexSchema known = schemas.getIfPresent(wanted);
        if (known != null) {
            return known;
        }
        // A lagging indexer may still need the previous version. Older ones are dropped, and rebuilt if they are
        // requested again.
        schemas.asMap()
                .keySet()
                .removeIf(old -> old.index().equals(wanted.index()) && old.version() < wanted.version() - 1);
        return schemas.get(
                wanted,
                version -> new IndexSchema(
                        metadata, analyzers.get(Analysis.of(metadata.settings()), Analysis::build), fielddata));
    }

    @Override
    public void check(IndexMetadata index, Source document, Scope scope) {
        IndexSchema schema = of(index);
        schema.checkIndexingCost(document, scope);
        schema.checkAnalysis(document, scope);
        index.remapTarget().ifPresent(target -> check(target, document, scope));
    }

    @Override
    public void checkUpdateValues(IndexMetadata index, Source part) {
        of(index).checkRegexAnalysis(part);
    }

    /** Drops what is cached for a deleted index. */
    public void forget(UUID index) {
        schemas.asMap().keySet().removeIf(version -> version.index().equals(index));
    }

    static IndexAnalyzers analyzersOf(IndexSettings settings) {
        return Analysis.of(settings).build();
    }
}
