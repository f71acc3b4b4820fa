package tidemark.cluster.transport;

/** Says that a request names a version of an index that this node does not have, so it must be sent again in full. */
public final class MissingDefinitionException extends RuntimeException {
    MissingDefinitionException() {
        super("the request needs the definition of its index", null, false, false);
    }
}
