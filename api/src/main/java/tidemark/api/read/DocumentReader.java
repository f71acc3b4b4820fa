package tidemark.api.read;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import tidemark.api.write.CatalogService;
import tidemark.api.write.IndexMaintenance;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.DocumentTarget;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.ErrorType;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;
import tidemark.search.field.IndexSchemas;
import tidemark.search.lookup.ShardLookup;
import tidemark.search.lookup.StoredValues;

/** Reads documents by id. Any thread may call. */
public final class DocumentReader {
    private final CatalogService catalogs;
    private final ShardOwners owners;
    private final ShardLookup searchable;
    private final IndexMaintenance maintenance;
    private final IndexSchemas schemas;

    public DocumentReader(
            CatalogService catalogs,
            ShardOwners owners,
            ShardLookup searchable,
            IndexMaintenance maintenance,
            IndexSchemas schemas) {
        this.catalogs = catalogs;
        this.owners = owners;
        this.searchable = searchable;
        this.maintenance = maintenance;
        this.schemas = schemas;
    }

    /**
     * Starts the reads of one request.
     *
     * @param realtime whether they see every acknowledged write, or only what a search would
     * @param refresh whether each index is refreshed before the first read from it
     */
    public Reads begin(boolean realtime, boolean refresh) {
        return new Reads(catalogs.current(), realtime, refresh);
    }

    /** Reads that resolve names against one catalog, so that an alias means the same to all. For one thread. */
    public final class Reads {
        private final Catalog catalog;
        private final boolean realtime;
        private final boolean refresh;
        private final Set<UUID> refreshed = new HashSet<>();

        private Reads(Catalog catalog, boolean realtime, boolean refresh) {
            this.catalog = catalog;
            this.realtime = realtime;
            this.refresh = refresh;
        }

        public ReadResult read(ReadRequest request) {
            DocumentTarget target = catalog.readTarget(request.target(), request.routing());
            IndexMetadata index = target.index();
            ShardId shard = target.shardFor(request.id());
            if (refresh && refreshed.add(index.uuid())) {
                maintenance.refresh(List.of(index));
            }
            Optional<StoredDocument> document = realtime
                    ? owners.get(shard, List.of(request.id())).getFirst()
                    : searchable.get(shard, request.id());
            document.ifPresent(found -> requireVersion(request, found, index, shard));
            Map<String, List<Object>> fields =
                    document.isEmpty() || request.storedFields().isEmpty()
                            ? Map.of()
                            : StoredValues.of(schemas.of(index), document.get().source(), request.storedFields());
            return new ReadResult(index, request.id(), document, fields);
        }
    }

    private static void requireVersion(ReadRequest request, StoredDocument found, IndexMetadata index, ShardId shard) {
        long current = found.revision().version();
        if (request.version() != null && request.version() != current) {
            throw ErrorType.VERSION_CONFLICT_ENGINE
                    .failure("[" + request.id() + "]: version conflict, current version [" + current
                            + "] is different than the one provided [" + request.version() + "]")
                    .with("index_uuid", index.uuid().toString())
                    .with("shard", Integer.toString(shard.number()))
                    .with("index", index.name())
                    .exception();
        }
    }
}
