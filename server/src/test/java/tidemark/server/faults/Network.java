package tidemark.server.faults;

import com.google.common.collect.Sets;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The simulated network between the services. Each service has its own loopback address, and a hosts file that routes
 * it to every other service through a proxy for that pair. A cut link holds its bytes without an error, as a real one
 * does, and delivers them when it is restored. Closing stops the proxies' threads and closes their sockets.
 */
final class Network implements AutoCloseable {
    private record Cut(Set<String> side, CountDownLatch mended) {}

    // The addresses are random, so that two runs can share a machine.
    private final String subnet = "127." + ThreadLocalRandom.current().nextInt(1, 255) + ".";
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<String> services;
    private volatile Cut cut = new Cut(Set.of(), new CountDownLatch(0));

    Network(Compose compose) throws IOException {
        services = List.copyOf(compose.services().keySet());
        for (String from : services) {
            for (String to : Sets.difference(Set.copyOf(services), Set.of(from))) {
                for (int port : compose.portsOf(to)) {
                    ServerSocket proxy = new ServerSocket(port, 0, InetAddress.getByName(address(from, to)));
                    spawn(proxy, () -> accept(proxy, from, to));
                }
            }
        }
    }

    /** Where a service listens. The suite's own clients go there directly, and so reach both sides of a cut. */
    String addressOf(String service) {
        return address(service, service);
    }

    /** A node that listens on loopback accepts only host names that mean loopback. */
    static String loopbackNameOf(String service) {
        return service + ".localhost";
    }

    List<String> hostsFileOf(String service) {
        return services.stream()
                .map(other -> address(service, other) + " " + other + " " + loopbackNameOf(other))
                .toList();
    }

    /** From now on these services reach only each other. */
    void isolate(Set<String> side) {
        cut = new Cut(side, new CountDownLatch(1));
    }

    void mend() {
        cut.mended().countDown();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private String address(String from, String to) {
        return subnet + (services.indexOf(from) + 1) + "." + (services.indexOf(to) + 1);
    }

    private void accept(ServerSocket proxy, String from, String to) throws IOException {
        while (true) {
            Socket caller = proxy.accept();
            spawn(caller, () -> {
                awaitWire(from, to);
                try (Socket called = new Socket(addressOf(to), proxy.getLocalPort())) {
                    spawn(caller, () -> carry(called, caller, from, to));
                    carry(caller, called, from, to);
                }
            });
        }
    }

    private void carry(Socket source, Socket sink, String from, String to) throws IOException, InterruptedException {
        sink.setTcpNoDelay(true);
        byte[] buffer = new byte[16 << 10];
        while (true) {
            int length = source.getInputStream().read(buffer);
            awaitWire(from, to);
            if (length < 0) {
                return;
            }
            sink.getOutputStream().write(buffer, 0, length);
        }
    }

    private void awaitWire(String from, String to) throws InterruptedException {
        Cut now = cut;
        if (now.side().contains(from) != now.side().contains(to)) {
            now.mended().await();
        }
    }

    private interface SocketWork {
        void run() throws IOException, InterruptedException;
    }

    private void spawn(Closeable socket, SocketWork work) {
        threads.execute(() -> {
            try (socket) {
                work.run();
            } catch (IOException | InterruptedException ended) {
                // One end has gone, and closing the socket tells the other.
            }
        });
    }
}
