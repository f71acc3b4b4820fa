package tidemark.api.events;

import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import tidemark.api.http.Reply;
import tidemark.core.json.Json;
import tidemark.core.json.Source;

/** An event and its reply, which has the same form as in the REST API. */
record EventResult(Event event, Reply reply) {

    /** An upper bound for the size of a result record without its key and its response. */
    private static final int OVERHEAD_BYTES = 2048;

    /**
     * Returns a record of at most {@code maxBytes}. To fit, it omits the response, and also a key that is too large by
     * itself.
     */
    ProducerRecord<byte[], byte[]> toRecord(int sourcePartition, TopicPartition destination, int maxBytes) {
        int room = maxBytes - OVERHEAD_BYTES;
        byte[] key = event.key() == null || event.key().length > room ? null : event.key();
        boolean fits = reply.body().length <= room - (key == null ? 0 : key.length);
        byte[] value = Json.write(json -> {
            json.writeStartObject();
            json.writeFieldName("request_id");
            json.writeRawValue(Objects.requireNonNullElse(event.requestId(), "null"));
            json.writeObjectFieldStart("source");
            json.writeNumberField("partition", sourcePartition);
            json.writeNumberField("offset", event.offset());
            json.writeEndObject();
            json.writeNumberField("status", reply.status());
            if (fits) {
                json.writeFieldName("response");
                new Source(reply.body()).writeTo(json);
            } else {
                json.writeNumberField("response_omitted_bytes", reply.body().length);
            }
            json.writeEndObject();
        });
        return new ProducerRecord<>(destination.topic(), destination.partition(), key, value);
    }
}
