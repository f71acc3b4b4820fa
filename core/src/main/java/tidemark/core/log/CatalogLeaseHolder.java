package tidemark.core.log;

import java.net.URI;
import java.util.UUID;

/**
 * A node process that may answer requests from its own copy of the catalog.
 *
 * @param nodeId stays the same when the node restarts. Only one process at a time can have it
 * @param run tells this process from earlier and later ones with the same node id
 */
public record CatalogLeaseHolder(String nodeId, UUID run, URI url) {}
