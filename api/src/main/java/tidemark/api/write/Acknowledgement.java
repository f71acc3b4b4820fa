package tidemark.api.write;

import java.time.Duration;
import tidemark.api.indices.ActiveCopies;

/**
 * What a client wants to be true before its writes are tried and before they are answered.
 *
 * @param timeout how long to wait for a shard that cannot take them just now, or for a document that is locked
 */
public record Acknowledgement(RefreshPolicy refresh, ActiveCopies copies, Duration timeout) {

    public Acknowledgement withoutRefresh() {
        return new Acknowledgement(RefreshPolicy.NONE, copies, timeout);
    }
}
