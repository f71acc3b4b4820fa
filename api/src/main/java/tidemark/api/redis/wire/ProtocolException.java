package tidemark.api.redis.wire;

import java.io.IOException;
import tidemark.core.keys.Reply;

/** The stream cannot be read any further. The client is told why, and its connection is closed. */
public final class ProtocolException extends IOException {
    private final String reason;

    ProtocolException(String reason) {
        super(reason);
        this.reason = reason;
    }

    public Reply reply() {
        return new Reply.Failed("ERR Protocol error: " + reason);
    }
}
