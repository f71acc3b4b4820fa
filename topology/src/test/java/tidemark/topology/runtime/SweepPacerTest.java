package tidemark.topology.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import tidemark.core.cluster.WriteCounts;

class SweepPacerTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final long EVERY_TICK = MINUTE.dividedBy(PartitionRuntime.TICK_INTERVAL);
    private static final long SELDOM = MINUTE.dividedBy(SweepPacer.BUSY_INTERVAL);

    private final SweepPacer pacer = new SweepPacer(0);
    private long now;
    private long documents;
    private long reads;
    private int readsPerTick;

    @Test
    void sweepsYieldToWritesAndResumeWhenThoseEnd() {
        assertThat(sweepsDuring(MINUTE, true, 0)).isEqualTo(EVERY_TICK);
        assertThat(sweepsDuring(MINUTE, true, 100)).isEqualTo(SELDOM);
        assertThat(sweepsDuring(MINUTE, true, 0)).isEqualTo(EVERY_TICK);
    }

    @Test
    void sweepsYieldToManyReadsButNotToAFew() {
        readsPerTick = SweepPacer.BUSY_READS - 1;
        assertThat(sweepsDuring(MINUTE, true, 0)).isEqualTo(EVERY_TICK);

        readsPerTick++;
        assertThat(sweepsDuring(MINUTE, true, 0)).isEqualTo(SELDOM);
    }

    @Test
    void steadyWritesDelayEachBacklogForALimitedTime() {
        sweepsDuring(SweepPacer.MAX_YIELD, true, 100);
        assertThat(sweepsDuring(MINUTE, true, 100)).isEqualTo(EVERY_TICK);

        assertThat(sweepsDuring(MINUTE, false, 100)).isZero();
        assertThat(sweepsDuring(MINUTE, true, 100)).isEqualTo(SELDOM);
    }

    @Test
    void sweepsFollowOneAnotherForPartOfATickUntilAWriteComes() {
        SweepPacer.Served nothing = new SweepPacer.Served(WriteCounts.NONE, 0);
        SweepPacer.Served written = new SweepPacer.Served(new WriteCounts(1, 0, 0), 0);
        sweepsDuring(MINUTE, true, 0);

        assertThat(pacer.mayGoOn(nothing, now + 1)).isTrue();
        assertThat(pacer.mayGoOn(nothing, now + SweepPacer.IDLE_RUN.toNanos())).isFalse();
        assertThat(pacer.mayGoOn(written, now + 1)).isFalse();

        now += SweepPacer.BUSY_INTERVAL.toNanos();
        assertThat(pacer.takeTurn(true, written, now)).isTrue();
        assertThat(pacer.mayGoOn(written, now + 1)).isFalse();
    }

    private long sweepsDuring(Duration time, boolean hasBacklog, int writesPerTick) {
        long sweeps = 0;
        for (long tick = 0; tick < time.dividedBy(PartitionRuntime.TICK_INTERVAL); tick++) {
            now += PartitionRuntime.TICK_INTERVAL.toNanos();
            documents += writesPerTick;
            reads += readsPerTick;
            SweepPacer.Served served = new SweepPacer.Served(new WriteCounts(documents, 0, 0), reads);
            sweeps += pacer.takeTurn(hasBacklog, served, now) ? 1 : 0;
        }
        return sweeps;
    }
}
