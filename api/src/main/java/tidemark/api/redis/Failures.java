package tidemark.api.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import tidemark.core.error.Failure;
import tidemark.core.keys.Reply;

/** Words the node's refusals as Redis errors. */
final class Failures {
    private Failures() {}

    /** TRYAGAIN promises that nothing was applied. */
    static Reply reply(Failure failure) {
        String code = failure.status() == 429 || failure.status() == 503 ? "TRYAGAIN" : "ERR";
        String text = code + " " + failure.type() + ": " + failure.reason();
        return new Reply.Failed(new String(text.getBytes(UTF_8), ISO_8859_1));
    }
}
