package tidemark.topology.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.stream.Stream;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.KeyName;
import tidemark.core.keys.KeyVerb;
import tidemark.core.keys.KeyWatch;
import tidemark.core.keys.RedisReply;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;

/** Sends commands to a partition's keys as lines of words, and gives the replies as plain values. */
record TestKeys(TestPartition partition) {
    static KeyCommand command(String line) {
        List<String> words = Splitter.on(' ').splitToList(line);
        return new KeyCommand(
                0,
                KeyVerb.valueOf(words.getFirst()),
                words.stream().skip(1).map(word -> word.getBytes(UTF_8)).toList());
    }

    static KeyBatch atomic(String... lines) {
        return new KeyBatch(List.of(), Stream.of(lines).map(TestKeys::command).toList(), true);
    }

    static Object plain(RedisReply reply) {
        return switch (reply) {
            case RedisReply.Status(String text) -> text;
            case RedisReply.Failed(String text) -> text;
            case RedisReply.Whole(long value) -> value;
            case RedisReply.Score(double value) -> value;
            case RedisReply.Bulk(byte[] bytes) -> new String(bytes, UTF_8);
            case RedisReply.Many many ->
                many.items().stream().map(TestKeys::plain).toList();
            default -> "nil";
        };
    }

    List<BatchResult> send(KeyBatch... batches) {
        return ((Answer.KeyResults) partition.append(new Command.Keys(List.of(batches)))).results();
    }

    @CanIgnoreReturnValue
    List<Object> exec(String... lines) {
        return ((BatchResult.Ran) send(atomic(lines)).getFirst())
                .replies().stream().map(TestKeys::plain).toList();
    }

    @CanIgnoreReturnValue
    Object run(String line) {
        return exec(line).getFirst();
    }

    KeyWatch watch(String key) {
        return new KeyWatch(new KeyName(0, key.getBytes(UTF_8)), (Long) run("WATCH " + key));
    }

    boolean holds(KeyWatch watch) {
        return send(new KeyBatch(List.of(watch), List.of(), true)).getFirst() instanceof BatchResult.Ran;
    }
}
