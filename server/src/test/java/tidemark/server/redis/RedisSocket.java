package tidemark.server.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Jedis;
import tidemark.server.TestNode;

/** A bare connection to the shared node. Commands go inline, and replies come back with spaces for their line ends. */
final class RedisSocket implements AutoCloseable {
    static final int TIMEOUT_MILLIS = 120_000;

    private static final String END = "end-of-replies";

    private final Socket socket = new Socket(InetAddress.getLoopbackAddress(), TestNode.redisPort());
    private final BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));

    RedisSocket() throws IOException {
        socket.setSoTimeout(TIMEOUT_MILLIS);
    }

    /** Jedis's default timeout of two seconds would make a test depend on the speed of the machine. */
    static Jedis jedis() {
        return new Jedis("127.0.0.1", TestNode.redisPort(), TIMEOUT_MILLIS);
    }

    /** Sends the commands as one pipeline, which must not end inside a MULTI. */
    @CanIgnoreReturnValue
    String run(String... commands) throws IOException {
        write(String.join("\r\n", commands) + "\r\nECHO " + END + "\r\n");
        List<String> lines = new ArrayList<>();
        while (!lines.contains(END)) {
            lines.add(requireNonNull(in.readLine(), () -> "closed after " + lines));
        }
        return String.join(" ", lines.subList(0, lines.size() - 2));
    }

    void write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    String readLine() throws IOException {
        return in.readLine();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
