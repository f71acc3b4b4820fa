package tidemark.cluster.transport;

/** The interfaces that one node offers, this one or another. A call on one that it lacks is refused as unavailable. */
public interface NodeServices {

    <S> S get(Class<S> service);
}
