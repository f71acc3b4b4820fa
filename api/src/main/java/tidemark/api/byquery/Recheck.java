package tidemark.api.byquery;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.api.search.Scan;
import tidemark.api.write.CatalogService;
import tidemark.api.write.HeldDocument;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;

/** Takes a second look at documents that have changed since a job's search saw them. */
record Recheck(CatalogService catalogs, ShardOwners owners, Scan scan) {

    /** Those that still exist and still match, as they are now. */
    List<Scan.Found> stillMatching(List<Scan.Found> stale) {
        List<Scan.Found> matching = new ArrayList<>();
        Multimaps.asMap(Multimaps.index(stale, Scan.Found::shard)).forEach((shard, ofShard) -> {
            List<String> ids = ofShard.stream().map(Scan.Found::id).toList();
            List<Optional<StoredDocument>> latest = owners.get(shard, ids);
            Map<String, StoredDocument> live = new LinkedHashMap<>();
            Streams.forEachPair(
                    ids.stream(), latest.stream(), (id, found) -> found.ifPresent(document -> live.put(id, document)));
            matching.addAll(scan.matching(shard, live));
        });
        return matching;
    }

    HeldDocument holdOn(ShardId shard) {
        return new HeldDocument(owners, catalogs, shard);
    }

    Optional<Scan.Found> ifMatching(Scan.Found stale, @Nullable StoredDocument latest) {
        return latest == null
                ? Optional.empty()
                : scan.matching(stale.shard(), Map.of(stale.id(), latest)).stream()
                        .findFirst();
    }
}
