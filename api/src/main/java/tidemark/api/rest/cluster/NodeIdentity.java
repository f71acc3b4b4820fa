package tidemark.api.rest.cluster;

/** The names by which this node and its cluster introduce themselves. */
public record NodeIdentity(String name, String clusterName, String clusterUuid) {}
