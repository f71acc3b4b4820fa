package tidemark.api.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import tidemark.api.redis.wire.Outbox;

class ConnectionTest {
    private static final int COMMANDS = 20_000;

    @Test
    void aStrangerIsNotHeardAnyFurtherUntilItHasReadItsRefusals() throws Exception {
        byte[] flood = ("PING\r\n".repeat(COMMANDS) + "AUTH sesame\r\nPING\r\n").getBytes(US_ASCII);
        InputStream sent = new ByteArrayInputStream(flood);
        CountDownLatch reading = new CountDownLatch(1);
        ByteArrayOutputStream received = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                Uninterruptibles.awaitUninterruptibly(reading);
                super.write(bytes, offset, length);
            }
        };
        Surroundings locked = new Surroundings(
                null, null, Optional.of((user, password) -> password.equals("sesame")), List.of(), 0, Instant.EPOCH);
        FutureTask<Void> conversation = new FutureTask<>(() -> {
            try (Outbox outbox = new Outbox(received)) {
                new Connection(new Client(1, "stranger"), locked, outbox).serve(sent);
            } catch (EOFException allWasRead) {
                // That is how a conversation ends.
            }
            return null;
        });

        Thread server = Thread.ofPlatform().daemon().start(conversation);
        await().atMost(Duration.ofMinutes(1)).until(() -> server.getState() == Thread.State.TIMED_WAITING);
        int heard = flood.length - sent.available();
        reading.countDown();
        conversation.get();

        assertThat(heard).isLessThanOrEqualTo(32 << 10);
        assertThat(received.toString(US_ASCII))
                .isEqualTo("-NOAUTH Authentication required.\r\n".repeat(COMMANDS) + "+OK\r\n+PONG\r\n");
    }
}
