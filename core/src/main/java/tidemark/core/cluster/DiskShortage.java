package tidemark.core.cluster;

import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;

/**
 * A node's disk is nearly full, so the cluster takes no write that adds data.
 *
 * @param takesDeletes false once there is no room even for the records of deletes; indices can still be deleted
 */
public record DiskShortage(String node, long freeBytes, long neededBytes, boolean takesDeletes) {

    public String describe() {
        return "the disk is nearly full on the node [" + node + "]: " + (freeBytes >> 20)
                + " MiB are free, and writes go on by themselves once " + (neededBytes >> 20)
                + " MiB are. To make room, delete " + (takesDeletes ? "documents, keys or indices" : "indices")
                + ", and shorten the history that Kafka keeps of them:"
                + " PUT /_cluster/settings {\"persistent\": {\"history.retention\": \"1m\"}}";
    }

    public Failure refusal() {
        return ErrorType.CLUSTER_BLOCK
                .failure("the write was not applied, because " + describe())
                .withStatus(ErrorType.ES_REJECTED_EXECUTION.status())
                // Unlike a block on an index, this passes by itself, so write events wait it out.
                .causedBy(ErrorType.ES_REJECTED_EXECUTION.failure("no room on the disk"));
    }
}
