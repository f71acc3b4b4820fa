package tidemark.core.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class HistoryRetentionTest {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long CHANGE = 1_000 * HOUR;
    private static final HistoryRetention LENGTHENED =
            new HistoryRetention(Duration.ofHours(1)).changedTo(Duration.ofDays(7), CHANGE);

    @Test
    void lengtheningTheHistoryDoesNotRestoreCompactedChanges() {
        assertThat(LENGTHENED.reaches(CHANGE - 2 * HOUR, CHANGE + MINUTE)).isFalse();
        assertThat(LENGTHENED.reaches(CHANGE - MINUTE, CHANGE + 3 * HOUR)).isTrue();
    }

    @Test
    void aReaderFromBeforeTheChangeIsLimitedByTheEarlierTombstoneRetention() {
        HistoryRetention again = LENGTHENED.changedTo(Duration.ofDays(30), CHANGE + HOUR);

        assertThat(LENGTHENED.reaches(CHANGE - MINUTE, CHANGE + 13 * HOUR)).isFalse();
        assertThat(again.reaches(CHANGE - MINUTE, CHANGE + 13 * HOUR)).isFalse();
        assertThat(LENGTHENED.reaches(CHANGE + MINUTE, CHANGE + 100 * HOUR)).isTrue();
    }
}
