package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves money between accounts on different shards, each transfer with a receipt in another index. Every snapshot must
 * hold the total. In the end the balances must be what the receipts add up to, each answer must agree with its receipt,
 * and no account may still be locked.
 */
final class TransferWorkload implements FaultWorkload {
    private static final int ACCOUNTS = 8;
    private static final int OPENING_BALANCE = 1_000;
    private static final String MOVE =
            "{'update': {'_index': 'accounts', '_id': '%d', 'script': {'source': 'ctx._source.balance += params.n', 'params': {'n': %d}}}}";

    private record Transfer(int number, int from, int to, int amount) {}

    private final AtomicInteger lastNumber = new AtomicInteger();
    private final Map<Transfer, ClassifiedReply> replies = new ConcurrentHashMap<>();
    private final AtomicInteger snapshots = new AtomicInteger();

    @Override
    public void prepare(FaultClient client) {
        for (String index : List.of("/accounts", "/receipts")) {
            assertThat(client.send("PUT", index, "{'settings': {'number_of_shards': 4}}"))
                    .matches(ClassifiedReply::isSuccess);
        }
        String open =
                "{'create': {'_index': 'accounts', '_id': '%d', 'document': {'balance': " + OPENING_BALANCE + "}}}";
        assertThat(client.send("POST", "/_transaction", onEveryAccount(open))).matches(ClassifiedReply::isSuccess);
    }

    @Override
    public List<Activity> activities() {
        return List.of(this::transfer, (client, random) -> {
            ClassifiedReply snapshot = client.send("POST", "/_transaction?timeout=10s", snapshot());
            if (snapshot.isAnswered()) {
                assertThat(balances(snapshot).stream()
                                .mapToInt(Integer::intValue)
                                .sum())
                        .as("the total of %s", snapshot)
                        .isEqualTo(ACCOUNTS * OPENING_BALANCE);
                snapshots.incrementAndGet();
            }
        });
    }

    @Override
    public void check(List<FaultClient> clients, Report report) {
        FaultClient client = clients.getFirst();
        List<Integer> balances = awaitUnlocked(client);
        List<Integer> expected = new ArrayList<>(Collections.nCopies(ACCOUNTS, OPENING_BALANCE));
        int applied = 0;
        for (List<Transfer> page : Iterables.partition(replies.keySet(), 1_000)) {
            ClassifiedReply receipts = client.insist(
                    "POST",
                    "/_transaction",
                    transaction(page.stream()
                            .map(transfer -> "{'get': {'_index': 'receipts', '_id': '" + transfer.number() + "'}}")));
            JsonNode items = receipts.at("/items");
            for (int i = 0; i < page.size(); i++) {
                Transfer transfer = page.get(i);
                JsonNode receipt = items.get(i).get("get");
                checkReceipt(transfer, receipt, report);
                if (receipt.get("found").asBoolean()) {
                    expected.set(transfer.from(), expected.get(transfer.from()) - transfer.amount());
                    expected.set(transfer.to(), expected.get(transfer.to()) + transfer.amount());
                    applied++;
                }
            }
        }
        if (!balances.equals(expected)) {
            report.violation("the balances are " + balances + ", but the receipts add up to " + expected);
        }
        report.note("checked " + snapshots + " snapshots and " + replies.size() + " transfers, of which " + applied
                + " were applied");
        assertThat(List.of(applied, snapshots.get())).doesNotContain(0);
    }

    /** A transaction needs every lock that it names, so a snapshot is answered only once none is left. */
    @CanIgnoreReturnValue
    List<Integer> awaitUnlocked(FaultClient client) {
        return balances(client.insist("POST", "/_transaction", snapshot()));
    }

    void transfer(FaultClient client, Random random) {
        Transfer transfer = new Transfer(
                lastNumber.incrementAndGet(),
                random.nextInt(ACCOUNTS),
                random.nextInt(ACCOUNTS),
                1 + random.nextInt(50));
        String body = transaction(Stream.of(
                "{'create': {'_index': 'receipts', '_id': '" + transfer.number() + "', 'document': {}}}",
                MOVE.formatted(transfer.from(), -transfer.amount()),
                MOVE.formatted(transfer.to(), transfer.amount())));
        replies.put(transfer, client.send("POST", "/_transaction?timeout=10s", body));
    }

    private void checkReceipt(Transfer transfer, JsonNode receipt, Report report) {
        ClassifiedReply reply = replies.get(transfer);
        boolean found = receipt.get("found").asBoolean();
        boolean isRight = switch (reply.kind()) {
            case ANSWERED ->
                reply.isSuccess()
                        && found
                        && ShardRevision.of(receipt).equals(ShardRevision.of(reply.at("/items/0/create")));
            case REFUSED -> !found;
            case UNKNOWN -> true;
        };
        if (!isRight) {
            report.violation(transfer + " got " + reply + ", but its receipt is " + receipt);
        }
    }

    private static List<Integer> balances(ClassifiedReply snapshot) {
        return snapshot.at("/items").findValues("balance").stream()
                .map(JsonNode::asInt)
                .toList();
    }

    private static String snapshot() {
        return onEveryAccount("{'get': {'_index': 'accounts', '_id': '%d'}}");
    }

    private static String onEveryAccount(String operation) {
        return transaction(IntStream.range(0, ACCOUNTS).mapToObj(operation::formatted));
    }

    private static String transaction(Stream<String> operations) {
        return operations.collect(Collectors.joining(", ", "{'operations': [", "]}"));
    }
}
