package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each document once, and then searches or counts, which must show all that were acknowledged by then. In the end,
 * every acknowledged one must be there as it was acknowledged, no refused one may be, none may have been applied twice,
 * no two of a shard may have one {@code _seq_no}, and each node's search must show just what a get does.
 */
final class WriteOnceWorkload implements FaultWorkload {
    private static final String INDEX = "/ledger";
    private static final int PAGE = 1_000;
    private static final int SHARDS = 4;
    private static final int SEARCHED_AT_ONCE = 50;

    private final Searches searches;
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final AtomicInteger lastNumber = new AtomicInteger();
    private final Map<Integer, ClassifiedReply> replies = new ConcurrentHashMap<>();
    private final Map<Place, Integer> numbersByPlace = new ConcurrentHashMap<>();

    WriteOnceWorkload(Searches searches) {
        this.searches = searches;
    }

    @Override
    public void prepare(FaultClient client) {
        String body = "{'settings': {'number_of_shards': %d}, 'mappings': {'properties': {'number': {'type': 'long'}}}}"
                .formatted(SHARDS);
        assertThat(client.send("PUT", INDEX, body)).matches(ClassifiedReply::isSuccess);
    }

    @Override
    public List<Activity> activities() {
        return List.of((client, random) -> {
            int number = lastNumber.incrementAndGet();
            ClassifiedReply reply = client.send("PUT", INDEX + "/_doc/" + number, "{'number': " + number + "}");
            replies.put(number, reply);
            if (reply.isSuccess()) {
                claim(number, ShardRevision.of(reply.at("")), client.report());
                acknowledged.incrementAndGet();
            }
            (random.nextBoolean() ? searchTheLatest(client) : countAll(client)).ifPresent(client::reportViolation);
        });
    }

    @Override
    public void check(List<FaultClient> clients, Report report) {
        int stored = 0;
        for (List<Integer> page :
                Lists.partition(replies.keySet().stream().sorted().toList(), PAGE)) {
            String ids =
                    page.stream().map(number -> "'" + number + "'").toList().toString();
            Map<Integer, Entry> got = entries(clients.getFirst()
                    .insist("POST", INDEX + "/_mget", "{'ids': " + ids + "}")
                    .at("/docs"));
            page.forEach(number -> checkEntry(number, got.get(number), report));
            got.forEach((number, entry) -> claim(number, entry.revision(), report));
            String query =
                    "{'size': %d, 'version': true, 'seq_no_primary_term': true, 'query': {'ids': {'values': %s}}}"
                            .formatted(2 * PAGE, ids);
            for (FaultClient client : clients) {
                Map<Integer, Entry> found =
                        entries(client.insist("POST", INDEX + "/_search", query).at("/hits/hits"));
                if (!found.equals(got)) {
                    report.violation(
                            "search on " + client.node() + " disagrees with get: " + Maps.difference(found, got));
                }
            }
            stored += got.size();
        }
        report.note("checked " + replies.size() + " single writes, of which " + stored + " were stored");
        assertThat(stored).isPositive();
    }

    private Optional<String> searchTheLatest(FaultClient client) {
        int last = lastNumber.get();
        int first = last - SEARCHED_AT_ONCE + 1;
        Map<String, Long> versions = IntStream.rangeClosed(first, last)
                .filter(number ->
                        replies.containsKey(number) && replies.get(number).isSuccess())
                .boxed()
                .collect(Collectors.toMap(String::valueOf, number -> 1L));
        String body = "{'size': %d, 'version': true, 'query': {'range': {'number': {'gte': %d, 'lte': %d}}}}"
                .formatted(SEARCHED_AT_ONCE, first, last);
        return searches.search(client, Searches.Kind.BY_RANGE, INDEX, body)
                .flatMap(reply -> SearchChecks.findStale(versions, reply.hits()));
    }

    private Optional<String> countAll(FaultClient client) {
        int before = acknowledged.get();
        return searches.count(client, INDEX, "{'match_all': {}}")
                .flatMap(reply ->
                        SearchChecks.findWrongCount(before, reply.at("/count").asLong(), lastNumber.get()));
    }

    private record Place(int shard, long sequenceNumber) {}

    private void claim(int number, ShardRevision revision, Report report) {
        // This is how Elasticsearch routes an id, over the 1,024 routing shards that such an index has.
        int hash = Hashing.murmur3_32_fixed()
                .hashUnencodedChars(Integer.toString(number))
                .asInt();
        Place place = new Place(Math.floorMod(hash, 1024) / (1024 / SHARDS), revision.sequenceNumber());
        Integer earlier = numbersByPlace.putIfAbsent(place, number);
        if (earlier != null && earlier != number) {
            report.violation("the writes of %d and %d were both given %s".formatted(earlier, number, place));
        }
    }

    private record Entry(long number, long version, ShardRevision revision) {}

    private static Map<Integer, Entry> entries(JsonNode documents) {
        return documents
                .valueStream()
                .filter(document -> document.has("_source"))
                .collect(Collectors.toMap(
                        document -> document.get("_id").asInt(),
                        document -> new Entry(
                                document.at("/_source/number").asLong(),
                                document.get("_version").asLong(),
                                ShardRevision.of(document))));
    }

    private void checkEntry(int number, @Nullable Entry stored, Report report) {
        ClassifiedReply reply = replies.get(number);
        boolean isRight = switch (reply.kind()) {
            case ANSWERED -> reply.isSuccess() && new Entry(number, 1, ShardRevision.of(reply.at(""))).equals(stored);
            case REFUSED -> stored == null;
            case UNKNOWN -> stored == null || stored.version() == 1;
        };
        if (!isRight) {
            report.violation("the write of " + number + " got " + reply + ", but what is stored is " + stored);
        }
    }
}
