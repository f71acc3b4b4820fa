package tidemark.topology.state;

/**
 * The two stores of a partition.
 *
 * @param documents what indexers need: documents, index definitions, and the marker that ends each command
 * @param internal everything else
 */
public record Stores(Store documents, Store internal) {}
