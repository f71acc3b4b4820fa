package tidemark.api.redis.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tidemark.core.keys.Numbers;
import tidemark.core.keys.Reply;

/** A version of the protocol, and how it writes replies. */
public enum Protocol {
    RESP2,
    RESP3;

    private static final byte[] LINE_END = {'\r', '\n'};

    public void write(Reply reply, OutputStream out) throws IOException {
        boolean typed = this == RESP3;
        switch (reply) {
            case Reply.Status(String text) -> line("+" + text, out);
            case Reply.Failed(String text) -> line("-" + text.replace('\r', ' ').replace('\n', ' '), out);
            case Reply.Whole(long value) -> line(":" + value, out);
            case Reply.Score(double value) when typed -> line("," + Numbers.format(value), out);
            case Reply.Score(double value) -> write(Reply.of(Numbers.format(value)), out);
            case Reply.Bulk(byte[] bytes) -> string("$", bytes, out);
            case Reply.Verbatim(String text) ->
                string(typed ? "=" : "$", (typed ? "txt:" + text : text).getBytes(UTF_8), out);
            case Reply.Nil() -> line(typed ? "_" : "$-1", out);
            case Reply.NilArray() -> line(typed ? "_" : "*-1", out);
            case Reply.ByProtocol(Reply resp2, Reply resp3) -> write(typed ? resp3 : resp2, out);
            case Reply.Many many -> write(typed ? many.shape() : Reply.Shape.ARRAY, many.items(), out);
        }
    }

    private void write(Reply.Shape shape, List<Reply> items, OutputStream out) throws IOException {
        line(
                switch (shape) {
                    case ARRAY -> "*" + items.size();
                    case SET -> "~" + items.size();
                    case MAP -> "%" + items.size() / 2;
                    case PAIRS -> "*" + items.size() / 2;
                },
                out);
        for (int at = 0; at < items.size(); at++) {
            if (shape == Reply.Shape.PAIRS && at % 2 == 0) {
                line("*2", out);
            }
            write(items.get(at), out);
        }
    }

    private static void string(String marker, byte[] bytes, OutputStream out) throws IOException {
        line(marker + bytes.length, out);
        out.write(bytes);
        out.write(LINE_END);
    }

    private static void line(String text, OutputStream out) throws IOException {
        out.write(text.getBytes(ISO_8859_1));
        out.write(LINE_END);
    }
}
