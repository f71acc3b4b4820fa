package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.Topics;
import tidemark.server.NodeProcess;
import tidemark.server.Rest;

/** The fault suite's clock step, done to a single process with its embedded broker. */
@Tag("slow")
class ClockStepTest {
    @Test
    void aNodeKeepsItsPartitionsWhenItsClockJumpsAndComesBack(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws Exception {
        Path clock = folder.resolve("clock");
        Shim.setClockOffset(clock, Duration.ZERO);
        String[] arguments = {
            "start", "--data=" + folder.resolve("data"), "--http-port=0", "--redis-port=0", "--kafka-port=0"
        };
        try (NodeProcess node = new NodeProcess(new Shim(folder).environment(clock), arguments)) {
            Rest rest = node.awaitReady();
            rest.put("/notes/_doc/1", "{}").expect(201);
            long term = write(rest).term();

            for (Duration offset : List.of(Duration.ofHours(8), Duration.ZERO)) {
                Shim.setClockOffset(clock, offset);
                await("an unchanged term at an offset of " + offset)
                        .pollInSameThread()
                        .during(Topics.SESSION_TIMEOUT.plusSeconds(3))
                        .atMost(Duration.ofMinutes(1))
                        .failFast(() -> assertThat(write(rest).term()).isEqualTo(term))
                        .until(() -> true);
            }

            ShardRevision last = write(rest);
            await("a periodic refresh")
                    .atMost(Duration.ofMinutes(1))
                    .until(
                            () -> ShardRevision.of(rest.get("/notes/_search?seq_no_primary_term=true")
                                    .at("/hits/hits/0")),
                            last::equals);
        }
    }

    private static ShardRevision write(Rest rest) {
        return ShardRevision.of(rest.put("/notes/_doc/1", "{}").expect(200).json());
    }
}
