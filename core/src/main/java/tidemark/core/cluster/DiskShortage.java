package tidemark.core.cluster;

import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;

/**
 * Reports that a node's disk is nearly full. While it is, the cluster rejects writes that add data.
 *
 * @param takesDeletes false once there is no room even to log document deletes. Indices can still be deleted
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
                // This cause marks the failure as transient, unlike an index block, so Kafka write events are retried.
                .causedBy(ErrorType.ES_REJECTED_EXECUTION.failure("no room on the disk"));
    }
}
