package tidemark.api.redis.wire;

import java.io.IOException;
import tidemark.core.keys.RedisReply;

/** Thrown when a client's input is not valid RESP. The client is told why, and its connection is closed. */
public final class ProtocolException extends IOException {
    private final String reason;

    ProtocolException(String reason) {
        super(reason);
        this.reason = reason;
    }

    public RedisReply reply() {
        return new RedisReply.Failed("ERR Protocol error: " + reason);
    }
}
