package tidemark.search.aggregation.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.search.aggregation.tree.ArrayAllocator;

class RoundingTest {
    private static final long HOUR = 3_600_000;

    @Test
    void aLongFixedIntervalClaimsNoOrderInAZoneThatChangesItsClocks() {
        long length = Duration.ofDays(160).toMillis();

        assertThat(new DateRounding.Fixed(length, ZoneId.of("Atlantic/Azores").getRules()).preservesOrder())
                .isFalse();
        assertThat(new DateRounding.Fixed(length, ZoneId.of("+01:00").getRules()).preservesOrder())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "day, Asia/Shanghai, 2024-03-10T16:30:00Z, 2024-03-10T16:00:00Z, 2024-03-11T16:00:00Z",
        "day, America/New_York, 2024-03-10T20:00:00Z, 2024-03-10T05:00:00Z, 2024-03-11T04:00:00Z",
        "day, America/Sao_Paulo, 2018-11-04T12:00:00Z, 2018-11-04T03:00:00Z, 2018-11-05T02:00:00Z",
        "day, Pacific/Apia, 2011-12-29T20:00:00Z, 2011-12-29T10:00:00Z, 2011-12-30T10:00:00Z",
        "hour, America/New_York, 2024-11-03T05:30:00Z, 2024-11-03T05:00:00Z, 2024-11-03T06:00:00Z",
        "hour, America/New_York, 2024-11-03T06:30:00Z, 2024-11-03T06:00:00Z, 2024-11-03T07:00:00Z",
        "hour, Asia/Kolkata, 2024-01-01T00:00:00Z, 2023-12-31T23:30:00Z, 2024-01-01T00:30:00Z",
        "week, UTC, 2024-01-07T23:59:59Z, 2024-01-01T00:00:00Z, 2024-01-08T00:00:00Z",
        "month, UTC, 1969-02-28T12:00:00Z, 1969-02-01T00:00:00Z, 1969-03-01T00:00:00Z",
        "quarter, Europe/London, 2024-03-31T22:59:59Z, 2024-01-01T00:00:00Z, 2024-03-31T23:00:00Z",
        "year, +08:00, 2023-12-31T16:00:00Z, 2023-12-31T16:00:00Z, 2024-12-31T16:00:00Z"
    })
    void calendarIntervalsFollowTheClocksOfTheZone(String unit, ZoneId zone, Instant at, Instant start, Instant next) {
        DateRounding rounding = DateRounding.calendar(unit, zone);

        assertThat(Instant.ofEpochMilli(rounding.round(at.toEpochMilli()))).isEqualTo(start);
        assertThat(Instant.ofEpochMilli(rounding.next(start.toEpochMilli()))).isEqualTo(next);
    }

    @ParameterizedTest
    @CsvSource({"America/New_York, true", "America/Sao_Paulo, true", "Pacific/Apia, true", "America/St_Johns, false"})
    void aRounderAgreesWithRoundingEachTimeAfresh(ZoneId zone, boolean daysStayInOrder) {
        Random random = new Random(8);
        List<DateRounding> roundings = List.of(
                DateRounding.calendar("hour", zone),
                DateRounding.calendar("day", zone),
                DateRounding.calendar("month", zone),
                new DateRounding.Fixed(7 * HOUR, zone.getRules()));
        for (DateRounding rounding : roundings) {
            LongUnaryOperator rounder = rounding.rounder(new ArrayAllocator(bytes -> {}));
            for (int round = 0; round < 3000; round++) {
                Instant day = Instant.parse("1960-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(19_000)));
                long change = zone.getRules().nextTransition(day).toEpochSecond() * 1000;
                long reach = random.nextBoolean() ? 2 * HOUR : 900 * HOUR;
                long at = change + random.nextLong(-reach, reach);

                assertThat(rounder.applyAsLong(at)).isEqualTo(rounding.round(at));
            }
        }
        assertThat(DateRounding.calendar("day", zone).preservesOrder()).isEqualTo(daysStayInOrder);
    }

    @ParameterizedTest
    @CsvSource({"America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "America/Sao_Paulo", "Pacific/Apia"})
    void aroundClockChangesEveryInstantLiesInExactlyOneInterval(ZoneId zone) {
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            Instant year = Instant.parse("2005-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(3650)));
            long change = zone.getRules().nextTransition(year).toEpochSecond() * 1000;
            long at = change + random.nextLong(-30 * HOUR, 30 * HOUR);
            long minutes = List.of(20, 45, 60, 90, 150, 720, 1440, 10_080).get(random.nextInt(8));
            DateRounding rounding = new DateRounding.Fixed(minutes * 60_000, zone.getRules());

            long start = rounding.round(at);
            long next = rounding.next(start);

            assertThat(at).as("%d minutes at %d", minutes, at).isBetween(start, next - 1);
            assertThat(List.of(rounding.round(start), rounding.round(next - 1), rounding.round(next)))
                    .as("%d minutes at %d", minutes, at)
                    .containsExactly(start, start, next);
        }
    }
}
