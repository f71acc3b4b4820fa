package tidemark.topology.rocksdb;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoadDetectorTest {
    private final LoadDetector loads = new LoadDetector(0);

    @Test
    void aCompactionWaitsForTheEndOfALoadButNotForSmallWrites() {
        loads.noteCommit(LoadDetector.LOAD_WRITES, LoadDetector.LOAD_BYTES, 0);
        assertThat(loads.allowsCompaction(0, 0)).isTrue();

        loads.noteCommit(LoadDetector.LOAD_WRITES + 1, 0, 0);
        assertThat(loads.allowsCompaction(0, LoadDetector.CALM.toNanos() - 1)).isFalse();
        assertThat(loads.allowsCompaction(0, LoadDetector.CALM.toNanos())).isTrue();
    }

    @Test
    void aLoadThatNeverEndsHoldsItUpOnlyForAWhile() {
        long late = LoadDetector.MAX_WAIT.toNanos();
        loads.noteCommit(1, LoadDetector.LOAD_BYTES + 1, late);

        assertThat(loads.allowsCompaction(1, late)).isFalse();
        assertThat(loads.allowsCompaction(0, late)).isTrue();
    }
}
