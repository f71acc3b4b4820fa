package tidemark.search.aggregation.bucket;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import tidemark.core.error.ErrorType;
import tidemark.search.aggregation.tree.ArrayAllocator;

/** Rounds a time in epoch milliseconds down to the start of its interval in a time zone. */
public sealed interface DateRounding {

    long round(long millis);

    /** Returns a faster {@link #round} for many times, which only one thread may use. */
    LongUnaryOperator rounder(ArrayAllocator memory);

    /** Whether a later time never rounds to an earlier start. */
    boolean preservesOrder();

    /** Returns the start of the interval that follows the one beginning at {@code start}. */
    long next(long start);

    static DateRounding calendar(String unit, ZoneId zone) {
        return switch (unit) {
            case "second", "1s" -> new Fixed(1_000, zone.getRules());
            case "minute", "1m" -> new Fixed(60_000, zone.getRules());
            case "hour", "1h" -> new Fixed(3_600_000, zone.getRules());
            case "day", "1d" -> new Calendar(date -> date, Period.ofDays(1), zone);
            case "week", "1w" -> new Calendar(date -> date.with(DayOfWeek.MONDAY), Period.ofWeeks(1), zone);
            case "month", "1M" -> new Calendar(date -> date.withDayOfMonth(1), Period.ofMonths(1), zone);
            case "quarter", "1q" ->
                new Calendar(date -> date.with(IsoFields.DAY_OF_QUARTER, 1), Period.ofMonths(3), zone);
            case "year", "1y" -> new Calendar(date -> date.withDayOfYear(1), Period.ofYears(1), zone);
            default ->
                throw ErrorType.ILLEGAL_ARGUMENT.exception("The supplied interval [" + unit + "] could not be parsed"
                        + " as a calendar interval. For multiples of a unit use [fixed_interval]");
        };
    }

    /** Intervals of whole days, each starting at the first instant of its first day. */
    record Calendar(UnaryOperator<LocalDate> firstDay, Period length, ZoneId zone) implements DateRounding {
        private static final long MILLIS_PER_DAY = 86_400_000;
        private static final int REMEMBERED_DAYS = 1024;

        @Override
        public long round(long millis) {
            return startOf(firstDay.apply(dateOf(millis)));
        }

        @Override
        public long next(long start) {
            return startOf(firstDay.apply(dateOf(start)).plus(length));
        }

        /** Remembers the start for each local date, which is all that it depends on. */
        @Override
        public LongUnaryOperator rounder(ArrayAllocator memory) {
            LongUnaryOperator offsets = ZoneOffsets.of(zone.getRules(), memory);
            long[] days = memory.longs(REMEMBERED_DAYS);
            long[] starts = memory.longs(REMEMBERED_DAYS);
            Arrays.fill(days, Long.MIN_VALUE);
            return millis -> {
                long day = Math.floorDiv(millis + offsets.applyAsLong(millis), MILLIS_PER_DAY);
                int slot = (int) day & (REMEMBERED_DAYS - 1);
                if (days[slot] != day) {
                    starts[slot] = round(millis);
                    days[slot] = day;
                }
                return starts[slot];
            };
        }

        /** A few zones have set their clocks back just after midnight, and so returned to the day before. */
        @Override
        public boolean preservesOrder() {
            return zone.getRules().getTransitions().stream()
                    .noneMatch(change -> change.getDateTimeAfter()
                            .toLocalDate()
                            .isBefore(change.getDateTimeBefore().minusSeconds(1).toLocalDate()));
        }

        private LocalDate dateOf(long millis) {
            return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
        }

        private long startOf(LocalDate date) {
            return date.atStartOfDay(zone).toEpochSecond() * 1000;
        }
    }

    /** Intervals that start whenever local time reaches a multiple of the length, or skips over one. */
    record Fixed(long length, ZoneRules rules) implements DateRounding {
        private static final long MAX_CLOCK_CHANGE_MILLIS = Duration.ofDays(2).toMillis();
        private static final long MAX_ORDERED_MILLIS = Duration.ofDays(7).toMillis();

        /** A long interval can span several clock changes, and then {@link #round} may step back over one. */
        @Override
        public boolean preservesOrder() {
            return rules.isFixedOffset() || length <= MAX_ORDERED_MILLIS;
        }

        @Override
        public long round(long millis) {
            long at = millis;
            while (true) {
                long offset = offsetAt(at);
                long onTheClock = Math.floorDiv(at + offset, length) * length;
                long start = onTheClock - offset;
                if (rules.isFixedOffset() || offsetAt(start) == offset) {
                    return start;
                }
                // The zone's offset has changed since the interval began.
                ZoneOffsetTransition change = rules.previousTransition(Instant.ofEpochMilli(at + 1));
                long changedAt = change.toEpochSecond() * 1000;
                if (onTheClock >= changedAt + offsetAt(changedAt - 1)) {
                    return changedAt;
                }
                at = changedAt - 1;
            }
        }

        @Override
        public LongUnaryOperator rounder(ArrayAllocator memory) {
            LongUnaryOperator offsets = ZoneOffsets.of(rules, memory);
            return millis -> {
                long offset = offsets.applyAsLong(millis);
                long start = millis - Math.floorMod(millis + offset, length);
                return offsets.applyAsLong(start) == offset ? start : round(millis);
            };
        }

        @Override
        public long next(long start) {
            long usual = start + length;
            if (round(usual) == usual && round(usual - 1) == start) {
                return usual;
            }
            long inside = start;
            long beyond = usual + MAX_CLOCK_CHANGE_MILLIS;
            while (beyond - inside > 1) {
                long middle = inside + (beyond - inside) / 2;
                if (round(middle) > start) {
                    beyond = middle;
                } else {
                    inside = middle;
                }
            }
            return beyond;
        }

        private long offsetAt(long millis) {
            return ZoneOffsets.at(rules, millis);
        }
    }
}
