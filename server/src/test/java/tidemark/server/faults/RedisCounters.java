package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tidemark.core.json.Json;

/**
 * Redis commands that show if they are lost or applied twice: INCR of a counter, RPUSH to a list, and an EXEC that adds
 * one to a list, a counter and a document together.
 */
final class RedisCounters implements FaultWorkload {
    /** Enough of them that some lie on other partitions than the keys do. */
    private static final int DOCUMENTS = 8;

    private final AtomicInteger lastNumber = new AtomicInteger();
    private final Queue<ClassifiedReply> increments = new ConcurrentLinkedQueue<>();
    private final Map<Integer, ClassifiedReply> pushes = new ConcurrentHashMap<>();
    private final Map<Integer, ClassifiedReply> transactions = new ConcurrentHashMap<>();

    @Override
    public void prepare(FaultClient client) {
        assertThat(client.send("PUT", "/tallies", "{'settings': {'number_of_shards': 4}}"))
                .matches(ClassifiedReply::isSuccess);
        for (int id = 0; id < DOCUMENTS; id++) {
            client.insist("PUT", "/tallies/_doc/" + id, "{'count': 0}");
        }
    }

    @Override
    public List<Activity> activities() {
        return List.of(this::add);
    }

    @Override
    public void check(List<FaultClient> clients, Report report) {
        FaultClient client = clients.getFirst();
        checkCounter(client.insistOnRedis("GET counter").at("").asInt(), report);
        checkList(client, "list", pushes, "", report);
        Collection<Integer> applied = checkList(client, "orders", transactions, "/0", report);
        for (int id = 0; id < DOCUMENTS; id++) {
            int document = id;
            long inList = applied.stream()
                    .filter(number -> number % DOCUMENTS == document)
                    .count();
            long inKey = client.insistOnRedis("GET tally:" + id).at("").asLong();
            long inDocument = client.insist("GET", "/tallies/_doc/" + id, "")
                    .at("/_source/count")
                    .asLong();
            if (inKey != inList || inDocument != inList) {
                report.violation("tally %d had %d transactions, but its key counts %d and its document %d"
                        .formatted(id, inList, inKey, inDocument));
            }
        }
        report.note("checked %d increments, %d pushes and %d EXECs with a document, of which %d were applied"
                .formatted(increments.size(), pushes.size(), transactions.size(), applied.size()));
    }

    private void add(FaultClient client, Random random) {
        int number = lastNumber.incrementAndGet();
        try (RedisSession redis = client.openRedis()) {
            switch (random.nextInt(3)) {
                case 0 -> increments.add(redis.send("INCR counter"));
                case 1 -> pushes.put(number, redis.send("RPUSH list " + number));
                default -> {
                    ClassifiedReply reply = redis.transact(
                            "RPUSH orders " + number,
                            "INCR tally:" + number % DOCUMENTS,
                            "JSON.NUMINCRBY _doc:tallies:" + number % DOCUMENTS + " $.count 1");
                    transactions.put(number, reply);
                    if (reply.isAnswered()) {
                        assertThat(Json.parse(reply.at("/2").asText()).get(0).asLong())
                                .as("the document's count beside the key's in %s", reply)
                                .isEqualTo(reply.at("/1").asLong());
                    }
                }
            }
        }
    }

    private void checkCounter(int total, Report report) {
        List<Integer> answers = increments.stream()
                .filter(ClassifiedReply::isAnswered)
                .map(reply -> reply.at("").asInt())
                .toList();
        long distinct =
                answers.stream().filter(answer -> answer <= total).distinct().count();
        long unknown = increments.stream()
                .filter(reply -> reply.kind() == ClassifiedReply.Kind.UNKNOWN)
                .count();
        if (distinct < answers.size() || total > answers.size() + unknown) {
            report.violation("the counter is %d after %d unknown increments and the answers %s"
                    .formatted(total, unknown, answers));
        }
    }

    /** RPUSH answers with the length of the list, which is where its element must still be. Returns the elements. */
    private static List<Integer> checkList(
            FaultClient client,
            String key,
            Map<Integer, ClassifiedReply> replies,
            String lengthPointer,
            Report report) {
        List<Integer> elements = client.insistOnRedis("LRANGE " + key + " 0 -1")
                .at("")
                .valueStream()
                .map(JsonNode::asInt)
                .toList();
        ImmutableListMultimap<Integer, Integer> places =
                Multimaps.index(IntStream.rangeClosed(1, elements.size()).iterator(), place -> elements.get(place - 1));
        replies.forEach((number, reply) -> {
            List<Integer> found = places.get(number);
            boolean isRight = switch (reply.kind()) {
                case ANSWERED -> found.equals(List.of(reply.at(lengthPointer).asInt()));
                case REFUSED -> found.isEmpty();
                case UNKNOWN -> found.size() <= 1;
            };
            if (!isRight) {
                report.violation("the push of %d to %s got %s, but it is at %s".formatted(number, key, reply, found));
            }
        });
        return elements;
    }
}
