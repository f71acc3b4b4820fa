package tidemark.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import tidemark.core.json.Json;

/**
 * One connection to a node's Redis port, for one thread. A command is words with spaces between them, and an answer is
 * given as JSON. It never resends or reconnects, and sends nothing more after a command that was not answered.
 */
final class RedisSession implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final ClassifiedReply NOT_SENT = new ClassifiedReply(ClassifiedReply.Kind.REFUSED, 0, "not sent");

    private final FaultClient client;
    private final Connection connection;
    private final Report report;
    private boolean failed;

    RedisSession(FaultClient client, HostAndPort address, String password, Report report) {
        this.client = client;
        this.report = report;
        connection = new Connection(address);
        connection.setSoTimeout((int) TIMEOUT.toMillis());
        exchange("AUTH " + password);
    }

    ClassifiedReply send(String command) {
        return client.observe(command, () -> exchange(command));
    }

    /** Gives the reply to EXEC, which is JSON's null if a watch has tripped. */
    ClassifiedReply transact(String... commands) {
        exchange("MULTI");
        for (String command : commands) {
            exchange(command);
        }
        return send("EXEC");
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (JedisConnectionException broken) {
            // Jedis flushes before it closes, and closes the socket even if that fails.
        }
    }

    private ClassifiedReply exchange(String command) {
        if (failed) {
            return NOT_SENT;
        }
        List<String> words = Splitter.on(' ').splitToList(command);
        try {
            connection.sendCommand(
                    () -> words.getFirst().getBytes(UTF_8),
                    words.stream().skip(1).toArray(String[]::new));
            return new ClassifiedReply(
                    ClassifiedReply.Kind.ANSWERED,
                    200,
                    Json.array()
                            .add(Json.tree(decode(connection.getOne())))
                            .get(0)
                            .toString());
        } catch (JedisConnectionException | JedisDataException e) {
            failed = true;
            return new ClassifiedReply(kindOf(e, words.getFirst()), 0, e.toString());
        }
    }

    private ClassifiedReply.Kind kindOf(RuntimeException failure, String command) {
        String message = String.valueOf(failure.getMessage());
        if (message.startsWith("TRYAGAIN")) {
            return ClassifiedReply.Kind.REFUSED;
        }
        if (failure instanceof JedisDataException && !message.contains("outcome_unknown_exception")) {
            report.violation("%s gave an unexpected reply to %s: %s".formatted(client.node(), command, message));
        }
        return ClassifiedReply.Kind.UNKNOWN;
    }

    private static @Nullable Object decode(@Nullable Object reply) {
        return switch (reply) {
            case byte[] text -> new String(text, UTF_8);
            case List<?> elements -> elements.stream().map(RedisSession::decode).toList();
            case JedisDataException error -> throw new AssertionError("a command failed inside its EXEC", error);
            case null, default -> reply;
        };
    }
}
