package tidemark.api.node;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static tidemark.cluster.transport.Action.Kind.CONTROL;
import static tidemark.cluster.transport.Action.Kind.OTHER;
import static tidemark.cluster.transport.Action.Kind.READ;
import static tidemark.cluster.transport.Action.Kind.SEARCH;
import static tidemark.cluster.transport.Action.Kind.WRITE;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tidemark.api.access.Endpoint;
import tidemark.api.http.AccessCheck;
import tidemark.api.http.HttpServer;
import tidemark.cluster.action.Protocol;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.NodeTrust;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.mapping.Mapping;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.context.SearchDeadline;

@Timeout(60)
class WebSocketTransportTest {
    private static final Action<byte[], byte[]> ECHO = Action.of(1, "echo", READ, byte[].class, byte[].class);
    private static final Action<Action.Empty, Boolean> IS_VIRTUAL =
            Action.of(2, "is_virtual", CONTROL, Action.Empty.class, Boolean.class);
    private static final Action<Action.Empty, String> HELD =
            Action.of(3, "held", WRITE, Action.Empty.class, String.class);
    private static final Action<SearchDeadline, String> HELD_SEARCH =
            Action.of(4, "held_search", SEARCH, SearchDeadline.class, String.class);
    private static final Action<IndexMetadata, String> NAME =
            Action.of(5, "name", SEARCH, IndexMetadata.class, String.class);
    private static final Action<Boolean, Action.Empty> FAIL =
            Action.of(6, "fail", OTHER, Boolean.class, Action.Empty.class);
    private static final int MAX_CONNECTIONS = 8;

    private final MemoryBudget serverMemory = new MemoryBudget(1 << 30, MAX_CONNECTIONS, MemoryBudget.CLIENT_TIMEOUT);
    private final MemoryBudget callerMemory = new MemoryBudget(1 << 30);
    private final WebSocketTransport transport = transportWith("secret");
    private final BlockingQueue<SearchDeadline> searches = new LinkedBlockingQueue<>();
    private final CompletableFuture<String> heldStarted = new CompletableFuture<>();
    private final CompletableFuture<String> heldAnswer = new CompletableFuture<>();
    private HttpServer server;
    private URI url;

    @BeforeEach
    void start() throws IOException {
        server = serve(0);
        url = Endpoint.LOOPBACK.url("http", server.port());
    }

    @AfterEach
    void stopAndCheckThatAllMemoryCameBack() {
        heldAnswer.complete("late");
        server.close();
        transport.close();
        await().pollDelay(Duration.ZERO).until(() -> serverMemory.usedBytes() + callerMemory.usedBytes() == 0);
    }

    @Test
    void callsOfAnySizeShareAConnectionAndGetTheirOwnAnswers() {
        Random random = new Random(15);
        List<byte[]> sent = new ArrayList<>();
        List<CompletableFuture<byte[]>> answers = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            byte[] bytes = new byte[random.nextInt(i % 200 == 0 ? 2_000_000 : 300)];
            random.nextBytes(bytes);
            sent.add(bytes);
            answers.add(transport.send(url, ECHO, bytes));
        }

        for (int i = 0; i < sent.size(); i++) {
            assertThat(answers.get(i).join()).isEqualTo(sent.get(i));
        }
    }

    @Test
    void aControlCallNeedsNoVirtualThread() {
        for (int i = 0; i < 20; i++) {
            assertThat(transport.send(url, IS_VIRTUAL, Action.EMPTY).join()).isFalse();
        }
    }

    @Test
    void aRefusalABugAndAnUnknownActionFailOnlyTheirOwnCall() {
        Action<Boolean, Boolean> later = Action.of(999, "later", OTHER, Boolean.class, Boolean.class);

        assertFails(transport.send(url, FAIL, true), ErrorType.INDEX_NOT_FOUND);
        assertFails(transport.send(url, later, true), ErrorType.UNAVAILABLE_SHARDS);
        assertFails(transport.send(url, FAIL, false), ErrorType.ILLEGAL_STATE);
    }

    @Test
    void anIndexThatTheOtherNodeLacksIsSentAgainInFull() {
        IndexMetadata index =
                IndexMetadata.create("homes", new UUID(0, 1), IndexSettings.DEFAULT, Mapping.EMPTY, List.of(0));

        assertThat(transport.send(url, NAME, index).join()).isEqualTo("homes");
    }

    @Test
    void aSearchSeesItsClientGoWhenItIsCancelledOrDisconnected() throws InterruptedException {
        SearchDeadline anHour = new SearchDeadline(Duration.ofHours(1), () -> false);
        CompletableFuture<String> first = transport.send(url, HELD_SEARCH, anHour);
        SearchDeadline cancelled = searches.take();
        CompletableFuture<String> second = transport.send(url, HELD_SEARCH, anHour);
        SearchDeadline disconnected = searches.take();

        first.cancel(false);
        await().until(() -> cancelled.isOver(Optional.empty()));
        assertThat(disconnected.isOver(Optional.empty())).isFalse();

        transport.disconnect(url);
        assertFails(second, ErrorType.OUTCOME_UNKNOWN);
        await().until(() -> disconnected.isOver(Optional.empty()));
    }

    @Test
    void aStoppingNodeAnswersWhatItHasBegunAndIsReachedAgainAfterItsRestart() throws IOException {
        CompletableFuture<String> begun = transport.send(url, HELD, Action.EMPTY);
        heldStarted.join();

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(server::close);
        // The wait is longer than the idle timeout of a stopping server.
        await().during(Duration.ofMillis(300))
                .until(() -> catchThrowable(transport.send(url, ECHO, new byte[1])::join) != null);
        assertFails(transport.send(url, HELD, Action.EMPTY), ErrorType.UNAVAILABLE_SHARDS);
        heldAnswer.complete("done");

        assertThat(begun.join()).isEqualTo("done");
        assertThat(stopped).succeedsWithin(8, SECONDS);
        assertFails(transport.send(url, ECHO, new byte[1]), ErrorType.UNAVAILABLE_SHARDS);
        server = serve(url.getPort());
        assertThat(transport.send(url, ECHO, new byte[1]).join()).hasSize(1);
    }

    @Test
    void aLackOfMemoryRefusesReadsOnEitherSideButNoControlCall() {
        for (MemoryBudget budget : List.of(serverMemory, callerMemory)) {
            try (MemoryBudget.Reservation one = budget.newReservation();
                    MemoryBudget.Reservation other = budget.newReservation()) {
                one.resize(Long.MAX_VALUE);
                other.resize(Long.MAX_VALUE);

                assertFails(transport.send(url, ECHO, new byte[200_000]), ErrorType.ES_REJECTED_EXECUTION);
                assertThat(transport.send(url, IS_VIRTUAL, Action.EMPTY).join()).isNotNull();
            }
            assertThat(transport.send(url, ECHO, new byte[200_000]).join()).hasSize(200_000);
        }
    }

    @Test
    void aNodeLeavesAllConnectionsToClients() {
        assertThat(transport.send(url, ECHO, new byte[1]).join()).hasSize(1);

        for (int i = 0; i < MAX_CONNECTIONS; i++) {
            assertThat(serverMemory.connections().tryAcquire()).isTrue();
        }
        assertThat(transport.send(url, ECHO, new byte[1]).join()).hasSize(1);
        for (int i = 0; i < MAX_CONNECTIONS; i++) {
            serverMemory.connections().release();
        }
    }

    @Test
    void aCallerWithAnotherSecretRunsNothing() {
        try (WebSocketTransport stranger = transportWith("guess")) {
            CompletableFuture<String> call = stranger.send(url, HELD, Action.EMPTY);

            assertFails(call, ErrorType.UNAVAILABLE_SHARDS);
            assertThatThrownBy(call::join).hasMessageContaining("does not accept this node");
            assertThat(heldStarted).isNotDone();
        }
    }

    @Test
    void aWebPageCannotOpenAConnection() {
        HttpClient browser = HttpClient.newHttpClient();
        try {
            CompletableFuture<WebSocket> opened = browser.newWebSocketBuilder()
                    .header("Origin", url.toString())
                    .buildAsync(
                            URI.create("ws://" + url.getAuthority() + NodeServer.PATH), new WebSocket.Listener() {});

            assertThat(catchThrowable(opened::join).getCause())
                    .isInstanceOfSatisfying(
                            WebSocketHandshakeException.class,
                            refusal -> assertThat(refusal.getResponse().statusCode())
                                    .isEqualTo(403));
        } finally {
            browser.shutdownNow();
        }
    }

    private static void assertFails(CompletableFuture<?> call, ErrorType type) {
        assertThatThrownBy(call::join)
                .cause()
                .isInstanceOfSatisfying(
                        TidemarkException.class,
                        refusal -> assertThat(refusal.failure().type())
                                .as(refusal.getMessage())
                                .isEqualTo(type.wireName()));
    }

    private HttpServer serve(int port) throws IOException {
        RequestHandlers handlers = new RequestHandlers();
        handlers.register(ECHO, bytes -> bytes);
        handlers.register(IS_VIRTUAL, empty -> Thread.currentThread().isVirtual());
        handlers.register(NAME, IndexMetadata::name);
        handlers.registerAsync(HELD, empty -> {
            heldStarted.complete("started");
            return heldAnswer;
        });
        handlers.registerAsync(HELD_SEARCH, deadline -> {
            searches.add(deadline);
            return heldAnswer;
        });
        handlers.registerVoid(FAIL, isRefusal -> {
            throw isRefusal ? ErrorType.INDEX_NOT_FOUND.exception("no") : new IllegalStateException("a planted bug");
        });
        NodeServer nodes =
                new NodeServer(Endpoint.LOOPBACK, trustIn("secret"), handlers, Protocol.newCodec(), serverMemory);
        return new HttpServer(
                Endpoint.LOOPBACK,
                port,
                new AccessCheck(Credentials.NONE),
                List.of(),
                Optional.of(nodes),
                request -> {},
                serverMemory);
    }

    private WebSocketTransport transportWith(String secret) {
        return new WebSocketTransport(Optional.empty(), trustIn(secret), Protocol.newCodec(), callerMemory);
    }

    private static NodeTrust trustIn(String secret) {
        return new NodeTrust(Optional.of(new Secret(secret)), Credentials.NONE);
    }
}
