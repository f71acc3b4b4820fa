package tidemark.api.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import tidemark.api.redis.wire.ClientOutputBuffer;
import tidemark.api.redis.wire.RespVersion;
import tidemark.core.keys.RedisReply;
import tidemark.core.memory.MemoryBudget;

class RedisConnectionTest {
    private static final int COMMANDS = 20_000;
    private static final int HEAP_BYTES = 8 << 20;

    private final MemoryBudget heap = new MemoryBudget(HEAP_BYTES);

    @Test
    void indexingALargeDocumentLeavesRoomForSmallCommands() throws IOException {
        try (MemoryBudget.Reservation request = heap.newReservation();
                MemoryBudget.Reservation indexer = heap.newReservation()) {
            request.grow(HEAP_BYTES);
            indexer.growAsFarAsFits(HEAP_BYTES);

            assertThat(heap.hasRoomFor(100_000)).isTrue();
            assertThat(heap.hasRoomFor(200_000)).isFalse();
        }
        assertThatAllIsGivenBack();
    }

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
        RedisContext locked = new RedisContext(
                null,
                null,
                heap,
                Optional.of((user, password) -> password.equals("sesame")),
                List.of(),
                0,
                Instant.EPOCH);
        FutureTask<Void> conversation = new FutureTask<>(() -> {
            try (ClientOutputBuffer outbox = new ClientOutputBuffer(received, heap, () -> {})) {
                new RedisConnection(new RedisClientState(1, "stranger"), locked, outbox, () -> {}).serve(sent);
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

    @Test
    void whileOthersHoldTheHeapALargeCommandIsRefusedAndSmallOnesGetThrough() throws IOException {
        String large = "x".repeat(200_000);
        String commands = "PING\r\n*2\r\n$4\r\nECHO\r\n$200000\r\n" + large + "\r\nPING\r\n";

        try (Closer others = fillLargePart()) {
            assertThat(converse(commands))
                    .matches("\\+PONG\r\n-TRYAGAIN other clients hold the memory.*\r\n\\+PONG\r\n");
        }

        assertThat(converse(commands)).isEqualTo("+PONG\r\n$200000\r\n" + large + "\r\n+PONG\r\n");
        assertThatAllIsGivenBack();
    }

    @Test
    void aWatchThatFoundNoRoomCountsAsTripped() throws IOException {
        String watch = "*2\r\n$5\r\nWATCH\r\n$200000\r\n" + "x".repeat(200_000) + "\r\n";

        try (Closer others = fillLargePart()) {
            assertThat(converse(watch + "MULTI\r\nSET key value\r\nEXEC\r\n"))
                    .startsWith("-TRYAGAIN")
                    .endsWith("+QUEUED\r\n*-1\r\n");
        }
    }

    @Test
    void aQueuedTransactionCountsAgainstTheHeap() throws IOException {
        try (Closer others = fillLargePart()) {
            assertThat(converse("MULTI\r\n" + "SET key value\r\n".repeat(COMMANDS) + "EXEC\r\n"))
                    .containsOnlyOnce("-TRYAGAIN")
                    .endsWith("-EXECABORT Transaction discarded because of previous errors.\r\n");
        }
        assertThatAllIsGivenBack();
    }

    @Test
    void withoutRoomALargeReplyIsWithheldAndASmallOneIsNot() throws IOException {
        try (Closer others = fillLargePart();
                ClientOutputBuffer outbox = new ClientOutputBuffer(new ByteArrayOutputStream(), heap, () -> {})) {
            assertThat(outbox.hasRoomFor(RedisReply.of(new byte[HEAP_BYTES / 4])))
                    .isFalse();
            assertThat(outbox.hasRoomFor(RedisReply.of(new byte[30_000]))).isTrue();
        }
        assertThatAllIsGivenBack();
    }

    @Test
    void aCommandThatStallsHoldsOnlyWhatHasArrived() throws IOException {
        AtomicLong heldWhileWaiting = new AtomicLong(-1);
        InputStream stalled = new ByteArrayInputStream(new byte[0]) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                heldWhileWaiting.set(heap.usedBytes());
                return -1;
            }
        };
        byte[] start = ("*2\r\n$4\r\nECHO\r\n$500000\r\n" + "x".repeat(10_000)).getBytes(US_ASCII);

        converse(new SequenceInputStream(new ByteArrayInputStream(start), stalled));

        assertThat(heldWhileWaiting.get()).isBetween(10_000L, 21_000L);
        assertThatAllIsGivenBack();
    }

    @Test
    void repliesThatAClientLeftUnreadAreGivenBack() throws IOException {
        CountDownLatch reset = new CountDownLatch(1);
        OutputStream gone = new OutputStream() {
            @Override
            public void write(int letter) throws IOException {
                Uninterruptibles.awaitUninterruptibly(reset);
                throw new IOException("reset");
            }
        };
        ClientOutputBuffer outbox = new ClientOutputBuffer(gone, heap, () -> {});
        outbox.add(RedisReply.of(new byte[HEAP_BYTES / 4]), RespVersion.RESP2);
        assertThat(heap.usedBytes()).isGreaterThan(HEAP_BYTES / 5);

        reset.countDown();

        assertThatIOException().isThrownBy(outbox::close);
        assertThatAllIsGivenBack();
    }

    private String converse(String commands) throws IOException {
        return converse(new ByteArrayInputStream(commands.getBytes(US_ASCII)));
    }

    private String converse(InputStream commands) throws IOException {
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        RedisContext open = new RedisContext(null, null, heap, Optional.empty(), List.of(), 0, Instant.EPOCH);
        try (ClientOutputBuffer outbox = new ClientOutputBuffer(received, heap, () -> {})) {
            new RedisConnection(new RedisClientState(1, "client"), open, outbox, () -> {}).serve(commands);
        } catch (EOFException allWasRead) {
            // That is how a conversation ends.
        }
        return received.toString(US_ASCII);
    }

    /** Uses up the budget, except for the part that is reserved for small requests. */
    private Closer fillLargePart() {
        Closer others = Closer.create();
        for (int eighth = 0; eighth < 7; eighth++) {
            MemoryBudget.Reservation reservation = heap.newReservation();
            reservation.grow(HEAP_BYTES / 8);
            others.register(reservation::close);
        }
        return others;
    }

    private void assertThatAllIsGivenBack() {
        assertThat(heap.usedBytes()).isZero();
    }
}
