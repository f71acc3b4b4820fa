package tidemark.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.primitives.Bytes;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import tidemark.bench.client.BenchJson;
import tidemark.bench.client.EventTopics;
import tidemark.bench.client.WrongAnswer;

/** Sends the corpus as write events on Kafka, and measures the time until each has its result. */
final class EventWorkload implements PreparedWorkload {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(100);

    private final WorkloadContext site;
    private final EventTopics topics;

    EventWorkload(WorkloadContext site) {
        this.site = site;
        this.topics = site.server().events().orElseThrow(() -> new Unsupported("no Kafka was named for it"));
    }

    @Override
    public List<Measurement> run(int number) {
        IndexClient index = site.newIndex();
        int count = site.corpus().size();
        CompletableFuture<Void> refusal = new CompletableFuture<>();
        try (Consumer<String, byte[]> results = topics.openResults();
                Producer<String, byte[]> producer = topics.openProducer()) {
            Stopwatch clock = Stopwatch.createStarted();
            for (int id = 0; id < count && !refusal.isDone(); id++) {
                Future<RecordMetadata> unused = producer.send(eventFor(index, id), (stored, failure) -> {
                    if (failure != null) {
                        refusal.completeExceptionally(failure);
                    }
                });
            }
            awaitResults(results, index, refusal);
            double rate = count * 1e9 / clock.elapsed().toNanos();
            index.expectStored(count);
            return List.of(Measurement.rate("results", rate));
        }
    }

    private ProducerRecord<String, byte[]> eventFor(IndexClient index, int id) {
        String start = "{\"request_id\":\"" + index.name() + "\",\"index\":{\"_index\":\"" + index.name()
                + "\",\"_id\":\"" + id + "\",\"document\":";
        return new ProducerRecord<>(
                topics.writes(),
                Integer.toString(id),
                Bytes.concat(start.getBytes(UTF_8), site.corpus().source(id), "}}".getBytes(UTF_8)));
    }

    /** Waits for the result of every event. The topic may also hold the results of other producers' events. */
    private void awaitResults(Consumer<String, byte[]> results, IndexClient index, CompletableFuture<Void> refusal) {
        BitSet answered = new BitSet();
        Stopwatch silence = Stopwatch.createStarted();
        while (answered.cardinality() < site.corpus().size()) {
            if (refusal.isDone()) {
                refusal.join();
            }
            if (silence.elapsed().compareTo(TIMEOUT) > 0) {
                throw new WrongAnswer("event " + answered.nextClearBit(0) + " got no result");
            }
            for (ConsumerRecord<String, byte[]> record : results.poll(POLL)) {
                JsonNode result = BenchJson.parse(record.value());
                if (result.path("request_id").asText().equals(index.name())) {
                    int id = Integer.parseInt(record.key());
                    if (answered.get(id) || result.path("status").asInt() != 201) {
                        throw new WrongAnswer("expected one result of 201 for each event, found " + result);
                    }
                    answered.set(id);
                    silence.reset().start();
                }
            }
        }
    }
}
