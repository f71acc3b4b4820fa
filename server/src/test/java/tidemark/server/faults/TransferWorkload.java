package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tidemark.server.faults.SearchChecks.Totals;

/**
 * Moves money between accounts on different shards of two indices, each transfer with a receipt in a third. Every
 * snapshot and every search must hold the total, and a search must show the transfers that were acknowledged before it.
 * In the end the balances must be what the receipts add up to, each answer must agree with its receipt, and no account
 * may still be locked.
 */
final class TransferWorkload implements FaultWorkload {
    private static final int ACCOUNTS = 8;
    private static final int OPENING_BALANCE = 1_000;
    private static final int MAX_SEARCHES_DURING_A_TRANSFER = 6;
    private static final Totals TOTALS = new Totals(ACCOUNTS, ACCOUNTS * OPENING_BALANCE);
    private static final List<String> INDICES = List.of("checking", "savings");
    private static final String EVERY_INDEX = "/" + String.join(",", INDICES);
    private static final String MOVE =
            "{'update': {%s, 'script': {'source': 'ctx._source.balance += params.n', 'params': {'n': %d}}}}";

    private record Transfer(int number, int from, int to, int amount) {}

    private final AtomicInteger lastNumber = new AtomicInteger();
    private final Map<Transfer, ClassifiedReply> replies = new ConcurrentHashMap<>();
    private final AtomicInteger snapshots = new AtomicInteger();
    private final Map<String, Long> acknowledgedVersions = new ConcurrentHashMap<>();
    private final Searches searches;

    TransferWorkload(Searches searches) {
        this.searches = searches;
    }

    @Override
    public void prepare(FaultClient client) {
        for (String index : Iterables.concat(INDICES, List.of("receipts"))) {
            assertThat(client.send("PUT", "/" + index, "{'settings': {'number_of_shards': 4}}"))
                    .matches(ClassifiedReply::isSuccess);
        }
        String open = "{'create': {%s, 'document': {'balance': " + OPENING_BALANCE + "}}}";
        ClassifiedReply opened = client.send("POST", "/_transaction", onEveryAccount(open));
        assertThat(opened).matches(ClassifiedReply::isSuccess);
        List<JsonNode> accounts = opened.at("/items").findValues("create");
        accounts.forEach(this::acknowledge);
        for (String index : INDICES) {
            assertThat(accounts)
                    .as("the first account of each shard of %s", index)
                    .filteredOn(account -> account.get("_index").asText().equals(index)
                            && ShardRevision.of(account).sequenceNumber() == 0)
                    .hasSizeGreaterThan(1);
        }
    }

    @Override
    public List<Activity> activities() {
        return List.of(this::searchAroundATransfer, this::search, (client, random) -> {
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
                MOVE.formatted(address(transfer.from()), -transfer.amount()),
                MOVE.formatted(address(transfer.to()), transfer.amount())));
        ClassifiedReply reply = client.send("POST", "/_transaction?timeout=10s", body);
        replies.put(transfer, reply);
        if (reply.isSuccess()) {
            acknowledge(reply.at("/items/1/update"));
            acknowledge(reply.at("/items/2/update"));
        }
    }

    /** A search is most likely to be torn during a transfer, and stale just after one. */
    private void searchAroundATransfer(FaultClient client, Random random) {
        CompletableFuture<Void> transfer =
                CompletableFuture.runAsync(() -> transfer(client, random), Thread::startVirtualThread);
        for (int i = 0; i < MAX_SEARCHES_DURING_A_TRANSFER && !transfer.isDone(); i++) {
            search(client, random);
        }
        transfer.join();
        search(client, random);
    }

    private void acknowledge(JsonNode write) {
        acknowledgedVersions.merge(
                write.required("_id").asText(), write.required("_version").asLong(), Math::max);
    }

    private void search(FaultClient client, Random random) {
        Map<String, Long> before = Map.copyOf(acknowledgedVersions);
        Optional<List<JsonNode>> accounts = switch (random.nextInt(4)) {
            case 0 -> searches.scroll(client, EVERY_INDEX);
            case 1 -> searches.pointInTime(client, EVERY_INDEX);
            case 2 -> sum(client, 2 * ACCOUNTS).map(ClassifiedReply::hits);
            // A search without hits has no fetch phase.
            default -> sum(client, 0).flatMap(reply -> Optional.empty());
        };
        accounts.ifPresent(hits -> {
            SearchChecks.findTorn(TOTALS, Totals.ofHits(hits)).ifPresent(client::reportViolation);
            SearchChecks.findStale(before, hits).ifPresent(client::reportViolation);
        });
    }

    private Optional<ClassifiedReply> sum(FaultClient client, int size) {
        String body = "{'size': " + size + ", 'version': true, 'aggs': {'balance': {'sum': {'field': 'balance'}}}}";
        Optional<ClassifiedReply> answer = searches.search(client, Searches.Kind.SUM, EVERY_INDEX, body);
        answer.flatMap(reply -> SearchChecks.findTorn(TOTALS, Totals.ofAggregation(reply)))
                .ifPresent(client::reportViolation);
        return answer;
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
        return onEveryAccount("{'get': {%s}}");
    }

    private static String onEveryAccount(String operation) {
        return transaction(IntStream.range(0, ACCOUNTS).mapToObj(account -> operation.formatted(address(account))));
    }

    private static String address(int account) {
        return "'_index': '%s', '_id': '%d'".formatted(INDICES.get(account % INDICES.size()), account);
    }

    private static String transaction(Stream<String> operations) {
        return operations.collect(Collectors.joining(", ", "{'operations': [", "]}"));
    }
}
