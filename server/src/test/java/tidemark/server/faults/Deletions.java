package tidemark.server.faults;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * Creates indices or Redis keys, each name once, and deletes them later. One whose creation was acknowledged must exist
 * until then, and one that was deleted, or whose creation was refused, must never be seen again.
 */
abstract sealed class Deletions implements FaultWorkload {
    private static final String PREFIX = "passing-";
    /** Enough that most live through a fault. */
    private static final int ALIVE_AT_ONCE = 12;

    private final String noun;
    private final AtomicInteger lastNumber = new AtomicInteger();
    private final Queue<String> oldestFirst = new ConcurrentLinkedQueue<>();
    /** Leaves out a name while a request for it is under way, and for good if the outcome is unknown. */
    private final Map<String, Boolean> mustExist = new ConcurrentHashMap<>();

    private Deletions(String noun) {
        this.noun = noun;
    }

    abstract ClassifiedReply create(FaultClient client, String name);

    abstract ClassifiedReply delete(FaultClient client, String name);

    abstract ClassifiedReply list(FaultClient client);

    abstract Set<String> namesIn(ClassifiedReply listing);

    @Override
    public void prepare(FaultClient client) {}

    @Override
    public List<Activity> activities() {
        return List.of((client, random) -> {
            if (random.nextInt(4) == 0) {
                compare(client);
            } else if (isTimeToChange(random)) {
                change(client);
            }
        });
    }

    boolean isTimeToChange(Random random) {
        return true;
    }

    @Override
    public void check(List<FaultClient> clients, Report report) {
        clients.forEach(client -> FaultClient.insist(() -> compare(client)));
        report.note("checked %d %s, of which %d must be gone"
                .formatted(mustExist.size(), noun, mustExist.size() - oldestFirst.size()));
    }

    private void change(FaultClient client) {
        String oldest = oldestFirst.size() < ALIVE_AT_ONCE ? null : oldestFirst.poll();
        if (oldest == null) {
            String name = PREFIX + lastNumber.incrementAndGet();
            learn(name, create(client, name), true);
        } else {
            mustExist.remove(oldest);
            learn(oldest, delete(client, oldest), false);
        }
    }

    private void learn(String name, ClassifiedReply reply, boolean existsIfApplied) {
        if (reply.kind() != ClassifiedReply.Kind.UNKNOWN) {
            boolean exists = reply.isAnswered() == existsIfApplied;
            mustExist.put(name, exists);
            if (exists) {
                oldestFirst.add(name);
            }
        }
    }

    private ClassifiedReply compare(FaultClient client) {
        Map<String, Boolean> before = Map.copyOf(mustExist);
        ClassifiedReply listing = list(client);
        if (listing.isAnswered()) {
            Set<String> found = namesIn(listing);
            // A deletion may have begun meanwhile. A name that is found wrong is reported only once.
            Set<String> wrong = Set.copyOf(Sets.filter(
                    before.keySet(),
                    name -> before.get(name) != found.contains(name) && mustExist.remove(name, before.get(name))));
            if (!wrong.isEmpty()) {
                client.report()
                        .violation("%s lacks the acknowledged %s %s, and has the deleted or refused %s"
                                .formatted(
                                        client.node(),
                                        noun,
                                        Sets.difference(wrong, found),
                                        Sets.intersection(wrong, found)));
            }
        }
        return listing;
    }

    static final class OfIndices extends Deletions {
        OfIndices() {
            super("indices");
        }

        /** An index costs every node far more than a key does. */
        @Override
        boolean isTimeToChange(Random random) {
            return random.nextInt(5) == 0;
        }

        @Override
        ClassifiedReply create(FaultClient client, String name) {
            return client.send("PUT", "/" + name, "{'settings': {'number_of_shards': 1}}");
        }

        @Override
        ClassifiedReply delete(FaultClient client, String name) {
            return client.send("DELETE", "/" + name, "");
        }

        @Override
        ClassifiedReply list(FaultClient client) {
            return client.send("GET", "/" + PREFIX + "*/_settings", "");
        }

        @Override
        Set<String> namesIn(ClassifiedReply listing) {
            return Sets.newHashSet(listing.at("").fieldNames());
        }
    }

    static final class OfKeys extends Deletions {
        OfKeys() {
            super("keys");
        }

        @Override
        ClassifiedReply create(FaultClient client, String name) {
            return client.sendToRedis("SET " + name + " value");
        }

        @Override
        ClassifiedReply delete(FaultClient client, String name) {
            ClassifiedReply reply = client.sendToRedis("DEL " + name);
            if (reply.text().equals("0")) {
                client.report().violation(client.node() + " lacks the acknowledged key " + name);
            }
            return reply;
        }

        @Override
        ClassifiedReply list(FaultClient client) {
            return client.sendToRedis("KEYS " + PREFIX + "*");
        }

        @Override
        Set<String> namesIn(ClassifiedReply listing) {
            return listing.at("").valueStream().map(name -> name.asText()).collect(Collectors.toSet());
        }
    }
}
