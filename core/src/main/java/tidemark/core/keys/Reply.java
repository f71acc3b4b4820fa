package tidemark.core.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.Failure;

/** What a Redis command answers, whichever version of the protocol will carry it. */
public sealed interface Reply {
    Reply OK = new Status("OK");
    Reply NIL = new Nil();

    record Status(String text) implements Reply {}

    /** The text starts with a code, such as {@code ERR}. Each of its characters stands for one byte. */
    record Failed(String text) implements Reply {}

    record Whole(long value) implements Reply {}

    record Score(double value) implements Reply {}

    record Bulk(byte[] bytes) implements Reply {}

    /** Text for people, which RESP3 marks as such. */
    record Verbatim(String text) implements Reply {}

    record Nil() implements Reply {}

    /** RESP2 tells a missing array from a missing string. */
    record NilArray() implements Reply {}

    record Many(Shape shape, List<Reply> items) implements Reply {}

    /** For a reply that differs between the versions in more than its encoding. */
    record ByProtocol(Reply resp2, Reply resp3) implements Reply {}

    /** RESP2 has only flat arrays. The items of a map, and of pairs, alternate. */
    enum Shape {
        ARRAY,
        SET,
        MAP,
        PAIRS
    }

    static Reply of(long number) {
        return new Whole(number);
    }

    static Reply of(boolean yes) {
        return new Whole(yes ? 1 : 0);
    }

    static Reply of(byte @Nullable [] bytes) {
        return bytes == null ? NIL : new Bulk(bytes);
    }

    static Reply of(String text) {
        return new Bulk(text.getBytes(UTF_8));
    }

    /** One of the node's refusals. TRYAGAIN promises that nothing was applied. */
    static Reply of(Failure failure) {
        String code = failure.status() == 429 || failure.status() == 503 ? "TRYAGAIN" : "ERR";
        String text = code + " " + failure.type() + ": " + failure.reason();
        return new Failed(new String(text.getBytes(UTF_8), ISO_8859_1));
    }

    static Reply array(List<Reply> items) {
        return new Many(Shape.ARRAY, items);
    }

    static Reply strings(Shape shape, List<byte[]> strings) {
        return new Many(shape, strings.stream().map(Reply::of).toList());
    }

    /** About the bytes it takes in the log, and no less. */
    static long weight(Reply reply) {
        return 9
                + switch (reply) {
                    case Status(String text) -> 3L * text.length();
                    case Failed(String text) -> 3L * text.length();
                    case Verbatim(String text) -> 3L * text.length();
                    case Bulk(byte[] bytes) -> bytes.length;
                    case Many many ->
                        many.items().stream().mapToLong(Reply::weight).sum();
                    case ByProtocol(Reply resp2, Reply resp3) -> weight(resp2) + weight(resp3);
                    case Whole whole -> 0;
                    case Score score -> 0;
                    case Nil() -> 0;
                    case NilArray() -> 0;
                };
    }
}
