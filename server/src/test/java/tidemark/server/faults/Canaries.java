package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Keeps one document on each partition that only the suite writes, to find out when every partition takes writes, and
 * in which term.
 */
final class Canaries {
    private static final String INDEX = "/canaries";

    private final List<String> paths = new ArrayList<>();

    Canaries(FaultClient client, int partitions) {
        // With an interval of its own, the index shows whether periodic refreshes still happen.
        String body = "{'settings': {'number_of_shards': " + partitions + ", 'refresh_interval': '1s'}}";
        assertThat(client.send("PUT", INDEX, body)).matches(ClassifiedReply::isSuccess);
        for (int id = 0; paths.size() < partitions; id++) {
            // Only the first write to a shard has this number.
            if (ShardRevision.of(client.insist("PUT", INDEX + "/_doc/" + id, "{}")
                                    .at(""))
                            .sequenceNumber()
                    == 0) {
                paths.add(INDEX + "/_doc/" + id);
            }
        }
    }

    /** Returns once every partition has taken a write. */
    @CanIgnoreReturnValue
    List<ShardRevision> write(FaultClient client) {
        return paths.stream()
                .map(path -> ShardRevision.of(client.insist("PUT", path, "{}").at("")))
                .toList();
    }

    /** Writes each canary on the condition that it is unchanged, and returns how many of them are in a higher term. */
    int writeIfUnchanged(FaultClient client, List<ShardRevision> before, Report report) {
        int risen = 0;
        for (int i = 0; i < paths.size(); i++) {
            String path = paths.get(i) + before.get(i).asCondition();
            ClassifiedReply reply = await().atMost(Duration.ofMinutes(3))
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .until(() -> client.send("PUT", path, "{}"), sent -> sent.kind() != ClassifiedReply.Kind.REFUSED);
            if (!reply.isAnswered()) {
                report.note("no verdict on a condition from before the fault: " + reply);
                reply = client.insist("PUT", paths.get(i), "{}");
            }
            if (!reply.isSuccess()) {
                report.violation("a condition from before the fault failed: " + reply);
            } else if (ShardRevision.of(reply.at("")).term() > before.get(i).term()) {
                risen++;
            }
        }
        return risen;
    }

    /** Returns once a search through this client has reached every partition. */
    @CanIgnoreReturnValue
    Map<String, ShardRevision> search(FaultClient client) {
        ClassifiedReply reply =
                client.insist("POST", INDEX + "/_search", "{'size': 1000, 'seq_no_primary_term': true}");
        assertThat(reply).matches(ClassifiedReply::isSuccessOnEveryShard);
        return reply.at("/hits/hits")
                .valueStream()
                .collect(Collectors.toMap(
                        hit -> INDEX + "/_doc/" + hit.get("_id").asText(), ShardRevision::of));
    }

    /** Whether a search through this client shows what {@link #write} has given. */
    boolean areSearchable(FaultClient client, List<ShardRevision> written) {
        return Lists.transform(paths, search(client)::get).equals(written);
    }
}
