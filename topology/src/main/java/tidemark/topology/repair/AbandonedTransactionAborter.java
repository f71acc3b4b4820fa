package tidemark.topology.repair;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Topics;

/**
 * Aborts the Kafka transactions of processes that have left the owners' consumer group. The next owner cannot read a
 * changelog past an open Kafka transaction, and Kafka would wait for its timeout. Aborting is always safe, because the
 * commands are replayed.
 */
public record AbandonedTransactionAborter(Admin admin, Topics topics) {
    private static final Logger LOG = LoggerFactory.getLogger(AbandonedTransactionAborter.class);
    private static final int TIMEOUT_MILLIS = 3_000;

    public void abort() {
        try {
            List<String> open = admin
                    .listTransactions(new ListTransactionsOptions()
                            .filterStates(List.of(TransactionState.ONGOING))
                            .timeoutMs(TIMEOUT_MILLIS))
                    .all()
                    .get()
                    .stream()
                    .map(TransactionListing::transactionalId)
                    .toList();
            List<String> members = open.isEmpty() ? List.of() : memberClientIds();
            List<String> abandoned =
                    open.stream().filter(id -> isAbandoned(id, members)).toList();
            if (!abandoned.isEmpty()) {
                LOG.info("Aborting the transactions of departed owners: {}", abandoned);
                admin.fenceProducers(abandoned, new FenceProducersOptions().timeoutMs(TIMEOUT_MILLIS))
                        .all()
                        .get();
            }
        } catch (ExecutionException e) {
            LOG.debug("Could not look for abandoned transactions; the next round will", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<String> memberClientIds() throws ExecutionException, InterruptedException {
        return admin
                .describeConsumerGroups(
                        List.of(topics.prefix()), new DescribeConsumerGroupsOptions().timeoutMs(TIMEOUT_MILLIS))
                .all()
                .get()
                .values()
                .stream()
                .flatMap(group -> group.members().stream())
                .map(MemberDescription::clientId)
                .toList();
    }

    /**
     * Returns whether no member owns this transactional id. Streams starts both the transactional ids and the client
     * ids of a process with the application id and the process id.
     */
    private boolean isAbandoned(String transactionalId, List<String> memberClientIds) {
        Matcher ours = Pattern.compile("(" + Pattern.quote(topics.prefix()) + "-\\p{XDigit}{8}(-\\p{XDigit}+){4})-\\d+")
                .matcher(transactionalId);
        return ours.matches() && memberClientIds.stream().noneMatch(client -> client.startsWith(ours.group(1)));
    }
}
