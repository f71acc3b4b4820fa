package tidemark.core.cluster;

/** What this node knows about its cluster. Any thread may call, and no call blocks. */
public interface Cluster {

    NodeInfo self();

    /** Returns the latest view. It is about a second old at most, unless a node is slow to answer. */
    ClusterView view();
}
