package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.IntConsumer;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.Topics;
import tidemark.server.TestNode;

/** A kill cannot tell a synced write from one in the page cache, so this watches the calls to the disk themselves. */
class SyncBeforeAcknowledgementTest {
    private static final int WRITES = 50;
    private static final String REQUEST = "tidemark.test.Request";
    private static final String WRITE = "jdk.FileWrite";
    private static final String SYNC = "jdk.FileForce";

    /** Larger than any command that the node appends by itself. */
    private static final int DOCUMENT_BYTES = 3_000;

    private static final String PADDING = "x".repeat(DOCUMENT_BYTES);

    @Name(REQUEST)
    static final class Request extends Event {}

    @Test
    void eachWriteIsAppendedAndThenSyncedBeforeItsReply(@TempDir Path folder) throws IOException {
        String index = TestNode.newIndex("{'mappings': {'enabled': false}}");

        assertEachIsSynced(record(
                folder,
                id -> TestNode.rest()
                        .put(index + "/_doc/" + id, "{'text': '" + PADDING + "'}")
                        .expect(201)));
    }

    /** The node's own appends take a short cut, which must leave the topic as safe for an owner on another node. */
    @Test
    void soIsEachCommandThatComesOverTheNetwork(@TempDir Path folder) throws IOException {
        Command harmless = new Command.ChangeCatalog(-1, new TreeMap<>(), new TreeSet<>(List.of(PADDING)));
        String topic = new Topics("tidemark").commands();

        try (KafkaProducer<byte[], byte[]> log = new KafkaProducer<>(
                Map.of("bootstrap.servers", TestNode.kafkaAddress()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            assertEachIsSynced(record(folder, id -> {
                byte[] command = CommandFormat.encode(Envelope.of(UUID.randomUUID(), 0, false, harmless));
                Futures.getUnchecked(log.send(new ProducerRecord<>(topic, 0, null, command)));
            }));
        }
    }

    private static void assertEachIsSynced(List<RecordedEvent> events) {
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

    private static List<RecordedEvent> record(Path folder, IntConsumer write) throws IOException {
        Path file = folder.resolve("disk.jfr");
        try (Recording recording = new Recording()) {
            List.of(REQUEST, WRITE, SYNC).forEach(name -> recording.enable(name).withThreshold(Duration.ZERO));
            recording.start();
            for (int id = 0; id < WRITES; id++) {
                Request request = new Request();
                request.begin();
                write.accept(id);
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
