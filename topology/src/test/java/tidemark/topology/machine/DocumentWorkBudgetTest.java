package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;
import tidemark.topology.state.Stores;

class DocumentWorkBudgetTest {
    @Test
    void aCommandStopsOnceAnalysisHasMadeTooManyTokens() {
        TestPartition partition = new TestPartition();
        AtomicInteger checks = new AtomicInteger();
        partition.machine = new PartitionMachine(
                new Stores(partition.documents, partition.internal), (index, document, scope) -> {
                    assertThat(scope.runsRegexes()).isFalse();
                    checks.incrementAndGet();
                    scope.spendTokens().accept(6_000_000);
                });
        IndexMetadata index = partition.define(TestPartition.index(1, "{'number_of_shards': 1}", "{}"));
        // The machine checks a write that was validated against an older definition.
        Operation write = new Operation(
                new DocumentKey(index.uuid(), 0, "a"),
                index.version() - 1,
                null,
                new WriteAction.Put(TestPartition.source("{}")),
                WriteCondition.NONE);

        partition.write(write, write, write, write);

        assertThat(checks).hasValue(2);
    }
}
