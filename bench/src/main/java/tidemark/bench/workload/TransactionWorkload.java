package tidemark.bench.workload;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tidemark.bench.client.BenchJson;
import tidemark.bench.client.Response;
import tidemark.bench.client.WrongAnswer;

/**
 * Measures transactions that move money between accounts on two different shards. Every balance must be right
 * afterwards.
 */
final class TransactionWorkload implements PreparedWorkload {
    private static final int CLIENTS = 16;
    private static final int SHARDS = 4;
    private static final int ACCOUNTS = 1_000;
    private static final Set<Integer> NO_SUCH_ROUTE = Set.of(400, 404, 405);

    private final WorkloadContext site;
    private final IndexClient index;
    private final List<List<Integer>> accountsByShard;
    private final AtomicLongArray balances = new AtomicLongArray(ACCOUNTS);

    TransactionWorkload(WorkloadContext site) {
        this.site = site;
        this.index = site.newIndex(SHARDS, BenchJson.object());
        Response probe = site.server().call("POST", "/_transaction", transaction(read(0)));
        if (NO_SUCH_ROUTE.contains(probe.status())) {
            throw new Unsupported("POST /_transaction gets HTTP " + probe.status());
        }
        String accounts = IntStream.range(0, ACCOUNTS)
                .mapToObj(account -> "{\"index\":{\"_id\":\"" + account + "\"}}\n{\"balance\":0}\n")
                .collect(Collectors.joining());
        site.server().call("POST", index.path("/_bulk"), accounts).expect(200);
        index.expectSearchable(ACCOUNTS);
        this.accountsByShard =
                IntStream.range(0, SHARDS).mapToObj(this::accountsOn).toList();
    }

    @Override
    public List<Measurement> run(int number) {
        LoadTiming timing = site.clients(CLIENTS).run((connection, turn) -> {
            ThreadLocalRandom random = ThreadLocalRandom.current();
            int shard = random.nextInt(SHARDS);
            int from = anyOn(shard);
            int to = anyOn((shard + random.nextInt(1, SHARDS)) % SHARDS);
            int amount = random.nextInt(1, 100);
            connection
                    .call("POST", "/_transaction", transaction(add(from, -amount) + "," + add(to, amount)))
                    .expect(200)
                    .expect("/committed", true);
            balances.addAndGet(from, -amount);
            balances.addAndGet(to, amount);
        });
        audit();
        return timing.rateAndTail("commits");
    }

    private void audit() {
        String reads = IntStream.range(0, ACCOUNTS).mapToObj(this::read).collect(Collectors.joining(","));
        JsonNode items = site.server()
                .call("POST", "/_transaction", transaction(reads))
                .expect(200)
                .json()
                .path("items");
        for (int account = 0; account < ACCOUNTS; account++) {
            WrongAnswer.unlessEqual(
                    "the balance of account " + account,
                    Long.toString(balances.get(account)),
                    items.path(account).at("/get/_source/balance").asText());
        }
    }

    private List<Integer> accountsOn(int shard) {
        return site.server()
                .call("GET", index.path("/_search?size=" + ACCOUNTS + "&preference=_shards:" + shard), "")
                .expect(200)
                .json()
                .at("/hits/hits")
                .valueStream()
                .map(hit -> hit.path("_id").asInt())
                .toList();
    }

    private int anyOn(int shard) {
        List<Integer> accounts = accountsByShard.get(shard);
        return accounts.get(ThreadLocalRandom.current().nextInt(accounts.size()));
    }

    private String read(int account) {
        return "{\"get\":{" + nameOf(account) + "}}";
    }

    private String add(int account, int amount) {
        return "{\"update\":{" + nameOf(account)
                + ",\"script\":{\"source\":\"ctx._source.balance += params.amount\",\"params\":{\"amount\":" + amount
                + "}}}}";
    }

    private String nameOf(int account) {
        return "\"_index\":\"" + index.name() + "\",\"_id\":\"" + account + "\"";
    }

    private static String transaction(String operations) {
        return "{\"operations\":[" + operations + "]}";
    }
}
