package tidemark.api.rest;

import com.google.common.collect.ImmutableList;
import java.util.List;
import tidemark.api.http.Route;
import tidemark.api.read.DocumentReader;
import tidemark.api.rest.documents.ReadRoutes;
import tidemark.api.rest.documents.WriteRoutes;
import tidemark.api.write.CatalogService;
import tidemark.api.write.IndexMaintenance;
import tidemark.api.write.WriteService;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;
import tidemark.search.field.IndexSchemas;
import tidemark.search.lookup.ShardLookup;

/** Every route of the REST API, over one node's services. A new group of routes is one more row. */
public record RestApi(
        ShardOwners owners,
        ShardIndexers indexers,
        ShardLookup lookup,
        IndexSchemas schemas,
        CatalogService catalogs,
        WriteService writes) {

    public List<Route> routes() {
        IndexMaintenance maintenance = new IndexMaintenance(owners, indexers);
        DocumentReader reader = new DocumentReader(catalogs, owners, lookup, maintenance, schemas);
        return ImmutableList.<Route>builder()
                .addAll(new WriteRoutes(writes, catalogs).routes())
                .addAll(new ReadRoutes(reader).routes())
                .build();
    }
}
