package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One broker or node, whose process can be killed and restarted on the same folder. Only the thread that runs the
 * faults may call.
 */
final class Service {
    interface Launch {
        ProcessBuilder prepare() throws IOException;
    }

    private final String name;
    private final Path data;
    private final Path output;
    private final Path clockFile;
    private final Shim shim;
    private final Launch launch;
    private volatile Process process;
    private volatile boolean meantToRun;

    Service(String name, Path data, Shim shim, Launch launch) throws IOException {
        this.name = name;
        this.data = data;
        this.output = data.resolveSibling("output.log");
        this.clockFile = data.resolveSibling("clock");
        this.shim = shim;
        this.launch = launch;
        Shim.setClockOffset(clockFile, Duration.ZERO);
    }

    /** Starts each again as soon as it has ended. */
    static void restart(List<Service> ending) throws IOException, InterruptedException {
        for (Service service : ending) {
            service.awaitExit();
            service.start();
        }
    }

    String name() {
        return name;
    }

    Path data() {
        return data;
    }

    long pid() {
        return process.pid();
    }

    void start() throws IOException {
        ProcessBuilder builder = launch.prepare();
        builder.environment().putAll(shim.environment(clockFile));
        process = builder.redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(output.toFile()))
                .start();
        meantToRun = true;
    }

    /** Any thread may ask. */
    boolean isMeantToRun() {
        return meantToRun;
    }

    /** The lines with this text in a node's logs, those of wiped folders included. */
    long timesLogged(String text) throws IOException {
        long times = 0;
        try (Stream<Path> logs = Files.find(data.getParent(), 3, (file, attributes) -> file.endsWith("tidemark.log"))) {
            for (Path log : logs.toList()) {
                times += Files.readAllLines(log).stream()
                        .filter(line -> line.contains(text))
                        .count();
            }
        }
        return times;
    }

    boolean hasDiedByItself() {
        return meantToRun && !process.isAlive();
    }

    /** Sends SIGKILL. */
    void kill() {
        meantToRun = false;
        if (process != null) {
            process.destroyForcibly();
        }
    }

    /** Sends SIGTERM. */
    void stop() {
        meantToRun = false;
        process.destroy();
    }

    void awaitExit() throws InterruptedException {
        assertThat(process.waitFor(2, TimeUnit.MINUTES))
                .as("%s has ended", name)
                .isTrue();
    }

    void signal(String signal) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid()).start();
        assertThat(kill.waitFor()).as("sending %s to %s", signal, name).isZero();
    }

    /** The change applies to the running process and to later ones. */
    void setClockOffset(Duration offset) throws IOException {
        Shim.setClockOffset(clockFile, offset);
    }

    /** The old folder is renamed and not deleted, so that its logs are kept. */
    void wipe() throws IOException {
        Files.move(data, data.resolveSibling("wiped-" + pid()));
    }

    @Override
    public String toString() {
        return name;
    }
}
