package tidemark.cluster.byquery;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.util.Optional;
import java.util.Set;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.search.DocumentScan;
import tidemark.cluster.search.SearchCoordinator;
import tidemark.cluster.write.IndexMaintenance;
import tidemark.cluster.write.WriteService;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.mapping.SourceOptions;
import tidemark.core.shard.ShardOwners;

/**
 * Runs update by query, delete by query and reindex jobs, each on the caller's thread. A job that fails keeps the
 * writes that it has made.
 */
public record ByQueryService(
        CatalogService catalogs,
        ShardOwners owners,
        SearchCoordinator searches,
        WriteService writes,
        IndexMaintenance maintenance) {

    public JobStatus run(JobQuery query, JobAction action, JobOptions options) {
        if (action instanceof Reindex copy) {
            checkDestination(query, copy);
        }
        JobStatus status = new JobStatus();
        try (DocumentScan scan = searches.scan(query.scope(), query.search())) {
            if (options.conflicts() == JobOptions.Conflicts.RECHECK) {
                refuseFunctionScoreMinimum(query, scan);
            }
            new ByQueryJob(
                            writes,
                            new ConflictRechecker(catalogs, owners, scan),
                            action,
                            query.fields(),
                            options,
                            status)
                    .run(scan);
            if (options.refresh()) {
                refresh(status.writtenIndices());
            }
            return status;
        } catch (TidemarkException e) {
            if (!status.mustNotBeResent(e.failure().status())) {
                throw e;
            }
            throw ErrorType.OUTCOME_UNKNOWN
                    .failure("the request was cut short after writing [" + status.written() + "] documents")
                    .causedBy(e.failure())
                    .exception();
        }
    }

    /** A recheck scores a document without the index's term statistics, so a minimum would select other documents. */
    private static void refuseFunctionScoreMinimum(JobQuery query, DocumentScan scan) {
        if (hasFunctionScoreMinimum(query.search())
                || scan.aliasFilters().stream().anyMatch(ByQueryService::hasFunctionScoreMinimum)) {
            throw ErrorType.invalid("[conflicts=recheck] cannot go with the [min_score] of a [function_score],"
                    + " since a score depends on the other documents");
        }
    }

    private static boolean hasFunctionScoreMinimum(JsonNode json) {
        return json.path("function_score").has("min_score")
                || Streams.stream(json.elements()).anyMatch(ByQueryService::hasFunctionScoreMinimum);
    }

    private void checkDestination(JobQuery query, Reindex copy) {
        Catalog catalog = catalogs.current();
        Optional<IndexMetadata> destination =
                catalog.writeTarget(copy.index(), null, copy.requireAlias()).map(target -> target.index());
        SourceOptions shown = destination.map(index -> index.mapping().source()).orElse(SourceOptions.WHOLE);
        catalog.resolve(query.scope().indices(), query.scope().options()).forEach(source -> {
            String name = source.index().name();
            if (destination.filter(index -> index.name().equals(name)).isPresent()) {
                throw ErrorType.invalid("reindex cannot write into an index its reading from [" + name + "]");
            }
            HiddenFieldsCheck.check(source.index(), query.fields(), shown);
        });
    }

    private void refresh(Set<String> names) {
        Catalog catalog = catalogs.current();
        maintenance.refresh(
                names.stream().map(catalog::index).flatMap(Optional::stream).toList());
    }
}
