package tidemark.cluster.transport;

/**
 * Gives access to the services of one node, local or remote. A call on a service that the node lacks fails as
 * unavailable.
 */
public interface NodeServices {

    <S> S get(Class<S> service);
}
