package tidemark.topology.changefeed;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import tidemark.core.catalog.DocumentChange;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Json;
import tidemark.core.log.Command;
import tidemark.topology.machine.PartitionMachine.Decision;

/**
 * Sends document changes to the changes topic. They are part of the Kafka transaction that stores them, so each appears
 * there exactly once. Every start of a Streams task creates a new instance.
 */
public final class ChangePublisher {
    private final ProcessorContext<byte[], byte[]> context;
    private final ChangesTopicCreator topic;

    public ChangePublisher(ProcessorContext<byte[], byte[]> context, ChangesTopicCreator topic) {
        this.context = context;
        this.topic = topic;
    }

    public void publish(Command command, Decision decision) {
        // A definition creates the topic too, so that consumers find it as soon as the setting has been acknowledged.
        if (!topic.isStarted() && (!decision.published().isEmpty() || asksForPublishing(command))) {
            topic.start();
        }
        for (DocumentChange change : decision.published()) {
            context.forward(toRecord(change));
        }
    }

    private static boolean asksForPublishing(Command command) {
        return command instanceof Command.Define define
                && IndexMetadata.fromDefinition(define.definition()).settings().publishesChanges();
    }

    public static Record<byte[], byte[]> toRecord(DocumentChange change) {
        IndexMetadata index = change.index();
        byte[] value = Json.write(json -> {
            json.writeStartObject();
            json.writeStringField("_index", index.name());
            change.writeFields(json);
            json.writeEndObject();
        });
        return new Record<>(
                (index.name() + "/" + change.id()).getBytes(UTF_8),
                value,
                System.currentTimeMillis(),
                new RecordHeaders().add("index_uuid", index.uuid().toString().getBytes(UTF_8)));
    }
}
