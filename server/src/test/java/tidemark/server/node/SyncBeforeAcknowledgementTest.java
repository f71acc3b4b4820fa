package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** A kill cannot tell a synced write from one in the page cache, so this watches the calls to the disk themselves. */
class SyncBeforeAcknowledgementTest {
    private static final int WRITES = 50;
    private static final String REQUEST = "tidemark.test.Request";
    private static final String WRITE = "jdk.FileWrite";
    private static final String SYNC = "jdk.FileForce";

    /** Larger than any command that the node appends by itself. */
    private static final int DOCUMENT_BYTES = 3_000;

    @Name(REQUEST)
    static final class Request extends Event {}

    @Test
    void eachWriteIsAppendedAndThenSyncedBeforeItsReply(@TempDir Path folder) throws IOException {
        List<RecordedEvent> events = recordWrites(folder.resolve("disk.jfr"));

        assertThat(named(events, REQUEST)).hasSize(WRITES).allSatisfy(request -> {
            RecordedEvent append = named(events, WRITE).stream()
                    .filter(write -> String.valueOf(write.getString("path")).contains("tidemark.commands"))
                    .filter(write -> write.getLong("bytesWritten") > DOCUMENT_BYTES)
                    .filter(write -> isBetween(write, request, request))
                    .findFirst()
                    .orElseThrow();
            assertThat(named(events, SYNC))
                    .anyMatch(sync -> append.getString("path").equals(sync.getString("path"))
                            && !sync.getStartTime().isBefore(append.getEndTime())
                            && isBetween(sync, append, request));
        });
    }

    private static List<RecordedEvent> recordWrites(Path file) throws IOException {
        Rest rest = TestNode.rest();
        String index = TestNode.newIndex("{'mappings': {'enabled': false}}");
        try (Recording recording = new Recording()) {
            List.of(REQUEST, WRITE, SYNC).forEach(name -> recording.enable(name).withThreshold(Duration.ZERO));
            recording.start();
            for (int id = 0; id < WRITES; id++) {
                Request request = new Request();
                request.begin();
                rest.put(index + "/_doc/" + id, "{'text': '" + "x".repeat(DOCUMENT_BYTES) + "'}")
                        .expect(201);
                request.commit();
            }
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file);
    }

    private static List<RecordedEvent> named(List<RecordedEvent> events, String name) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals(name))
                .toList();
    }

    private static boolean isBetween(RecordedEvent event, RecordedEvent startOf, RecordedEvent endOf) {
        return event.getStartTime().isAfter(startOf.getStartTime())
                && event.getEndTime().isBefore(endOf.getEndTime());
    }
}
