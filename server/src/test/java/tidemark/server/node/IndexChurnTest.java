package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class IndexChurnTest {
    private static final int AT_A_TIME = 50;

    private final Rest rest = TestNode.rest();

    private record Usage(long threads, long openFiles, long luceneFolders, long heapBytes) {}

    @Test
    void aThousandIndicesComeAndGoAndLeaveNothingBehind() throws IOException {
        churn(-1);
        Usage before = usage();

        IntStream.range(0, 1_000 / AT_A_TIME).forEach(this::churn);

        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
            Usage after = usage();
            // The margins are for pools that grow and shrink; a leak of anything per index would be far larger.
            assertThat(after.threads()).isLessThan(before.threads() + 10);
            assertThat(after.openFiles()).isLessThan(before.openFiles() + 30);
            assertThat(after.luceneFolders()).isLessThanOrEqualTo(before.luceneFolders());
            assertThat(after.heapBytes()).isLessThan(before.heapBytes() + (4 << 20));
        });
    }

    /** Creates indices, has each index a document and answer a search, and deletes them. */
    private void churn(int round) {
        List<String> names = IntStream.range(0, AT_A_TIME)
                .mapToObj(n -> "churn" + round + "-" + n)
                .toList();
        String bulk = names.stream()
                .map(name -> "{'index': {'_index': '" + name + "'}}\n{'title': 'a home', 'price': 1}\n")
                .collect(Collectors.joining());
        String all = "/" + String.join(",", names);
        rest.post("/_bulk?refresh=true", bulk).expect(200);
        assertThat(rest.get(all + "/_search?q=title:home")
                        .at("/hits/total/value")
                        .asInt())
                .isEqualTo(AT_A_TIME);
        rest.delete(all).expect(200);
    }

    private Usage usage() throws IOException {
        // Waits for the indexer to have seen every deletion so far.
        String everywhere = TestNode.newIndex("{'settings': {'number_of_shards': 4}}");
        rest.post(everywhere + "/_refresh", "").expect(200);
        rest.delete(everywhere).expect(200);
        ManagementFactory.getMemoryMXBean().gc();
        try (Stream<Path> lucene =
                Files.find(TestNode.data().resolve("lucene"), 3, (path, kind) -> kind.isDirectory())) {
            return new Usage(
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                            .getOpenFileDescriptorCount(),
                    lucene.count(),
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
    }
}
