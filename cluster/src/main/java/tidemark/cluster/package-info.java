/**
 * Does what a request needs, whichever protocol it came in on. The subpackages coordinate writes, transactions, reads,
 * searches and jobs, and route their calls to the node that holds each shard. They reach shards only through the
 * interfaces of the core module.
 */
@NullMarked
package tidemark.cluster;

import org.jspecify.annotations.NullMarked;
