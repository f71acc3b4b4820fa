package tidemark.search.aggregation.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import tidemark.search.aggregation.tree.BucketPartials;

class BucketMergeIteratorTest {
    @Test
    void withoutShardsThereAreOnlyEmptyBuckets() {
        BucketPartials none = BucketPartials.union(List.of());

        assertThat(new BucketMergeIterator(none)).isExhausted();
        assertThat(BucketMergeIterator.numbered(none, 2))
                .extracting(MergedBucket::count)
                .containsExactly(0L, 0L);
    }
}
