package tidemark.cluster.byquery;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.search.DocumentScan;
import tidemark.cluster.transaction.DocumentLock;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;

/** Reads documents that have changed since a job's search, and tests them against the query again. */
record ConflictRechecker(CatalogService catalogs, ShardOwners owners, DocumentScan scan) {

    /** Returns the current versions of the documents that still exist and still match. */
    List<DocumentScan.Found> stillMatching(List<DocumentScan.Found> stale) {
        List<DocumentScan.Found> matching = new ArrayList<>();
        Multimaps.asMap(Multimaps.index(stale, DocumentScan.Found::shard)).forEach((shard, ofShard) -> {
            List<String> ids = ofShard.stream().map(DocumentScan.Found::id).toList();
            List<Optional<StoredDocument>> latest = owners.get(shard, ids);
            Map<String, StoredDocument> live = new LinkedHashMap<>();
            Streams.forEachPair(
                    ids.stream(), latest.stream(), (id, found) -> found.ifPresent(document -> live.put(id, document)));
            matching.addAll(scan.matching(shard, live));
        });
        return matching;
    }

    DocumentLock newLock(ShardId shard) {
        return new DocumentLock(owners, catalogs, shard);
    }

    Optional<DocumentScan.Found> ifMatching(DocumentScan.Found stale, @Nullable StoredDocument latest) {
        return latest == null
                ? Optional.empty()
                : scan.matching(stale.shard(), Map.of(stale.id(), latest)).stream()
                        .findFirst();
    }
}
