package tidemark.cluster;

import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.transaction.TransactionService;
import tidemark.cluster.write.IndexMaintenance;
import tidemark.cluster.write.WriteService;
import tidemark.core.cluster.Cluster;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;

/** Bundles the services that every protocol on a node writes through. Any thread may call. */
public record WriteServices(
        ShardOwners owners,
        CatalogService catalogs,
        WriteService writes,
        TransactionService transactions,
        IndexMaintenance maintenance) {

    public static WriteServices over(
            Cluster cluster, ShardOwners owners, ShardIndexers indexers, CatalogService catalogs) {
        return new WriteServices(
                owners,
                catalogs,
                new WriteService(cluster, owners, indexers, catalogs),
                new TransactionService(cluster, owners, indexers, catalogs),
                new IndexMaintenance(owners, indexers));
    }
}
