package tidemark.core.cluster;

/** This node's knowledge of its cluster. Any thread may call, and no call waits. */
public interface Cluster {

    NodeInfo self();

    /** About a second old at most, unless a node is slow to answer. */
    ClusterView view();
}
