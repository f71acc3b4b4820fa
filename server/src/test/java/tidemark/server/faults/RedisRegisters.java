package tidemark.server.faults;

import static tidemark.server.faults.HistoryOperation.ABSENT;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import tidemark.server.faults.HistoryOperation.Step;

/** Users who compete for a few Redis keys with SET, GET, DEL and WATCH. Each key's history must be linearizable. */
final class RedisRegisters implements FaultWorkload {
    private final Histories histories;
    private final AtomicLong lastValue = new AtomicLong(ABSENT);

    RedisRegisters(Path historyFolder) {
        histories = new Histories(historyFolder, "key");
    }

    @Override
    public void prepare(FaultClient client) {}

    @Override
    public List<Activity> activities() {
        return List.of(this::useKey);
    }

    @Override
    public void check(List<FaultClient> clients, Report report) {
        for (String key : histories.names()) {
            for (FaultClient client : clients) {
                long start = System.nanoTime();
                saw(client, key, start, client.insistOnRedis("GET " + key));
            }
        }
        histories.check(report);
    }

    private void useKey(FaultClient client, Random random) {
        String key = histories.pick(random);
        long next = lastValue.incrementAndGet();
        String set = "SET " + key + " " + next;
        try (RedisSession redis = client.openRedis()) {
            long start = System.nanoTime();
            switch (random.nextInt(6)) {
                case 0 -> histories.record(client, key, new Step.Wrote(next), start, redis.send(set));
                case 1 -> {
                    ClassifiedReply reply = redis.send("DEL " + key);
                    Step step = reply.text().equals("0") ? new Step.Saw(ABSENT) : new Step.Wrote(ABSENT);
                    histories.record(client, key, step, start, reply);
                }
                case 2, 3 -> saw(client, key, start, redis.send("GET " + key));
                default -> {
                    redis.send("WATCH " + key);
                    ClassifiedReply read = redis.send("GET " + key);
                    saw(client, key, start, read);
                    long swapStart = System.nanoTime();
                    ClassifiedReply swap = redis.transact(set);
                    // A tripped watch says nothing of the value, which may have changed and changed back.
                    if (read.isAnswered() && !swap.text().equals("null")) {
                        histories.record(client, key, new Step.Swapped(valueOf(read), next), swapStart, swap);
                    }
                }
            }
        }
    }

    private void saw(FaultClient client, String key, long start, ClassifiedReply read) {
        if (read.isAnswered()) {
            histories.record(client, key, new Step.Saw(valueOf(read)), start, read);
        }
    }

    private static long valueOf(ClassifiedReply read) {
        return read.at("").asLong(ABSENT);
    }
}
