package tidemark.api.redis.wire;

import java.io.IOException;
import tidemark.core.keys.Reply;

/** The stream cannot be read any further. The client is told why, and its connection is closed. */
public final class ProtocolException extends IOException {
    private final String reply;

    ProtocolException(String reason) {
        this(reason, "ERR Protocol error: ");
    }

    private ProtocolException(String reason, String prefix) {
        super(reason);
        this.reply = prefix + reason;
    }

    public static ProtocolException noRoom() {
        return new ProtocolException(
                "other clients hold the memory that this command or transaction needs; it was not applied",
                "TRYAGAIN ");
    }

    public Reply reply() {
        return new Reply.Failed(reply);
    }
}
