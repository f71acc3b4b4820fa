package tidemark.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.faults.HistoryOperation.ABSENT;
import static tidemark.server.faults.HistoryOperation.NEVER;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tidemark.server.faults.HistoryOperation.Step;

class LinearizabilityTest {
    private static final HistoryOperation CREATED = swapped(ABSENT, 1, 0, 1);

    @Test
    void aReadDuringAWriteMaySeeEitherSideOfIt() {
        assertThat(unexplained(CREATED, swapped(1, 2, 10, 20), saw(1, 11, 12), saw(2, 13, 14)))
                .isEmpty();
    }

    @Test
    void aReadMayNotGoBackOnAnEarlierRead() {
        HistoryOperation stale = saw(1, 13, 14);
        assertThat(unexplained(CREATED, swapped(1, 2, 10, 20), saw(2, 11, 12), stale))
                .contains(stale);
    }

    @Test
    void aLostWriteIsCaught() {
        HistoryOperation gone = saw(ABSENT, 5, 6);
        assertThat(unexplained(CREATED, gone)).contains(gone);
    }

    @Test
    void twoWinnersOfOneConditionAreCaught() {
        assertThat(unexplained(CREATED, swapped(1, 2, 10, 20), swapped(1, 3, 10, 20)))
                .isPresent();
        assertThat(unexplained(CREATED, swapped(1, 2, 10, 20), conflicted(1, 10, 20)))
                .isEmpty();
    }

    @Test
    void aConflictNeedsACause() {
        assertThat(unexplained(CREATED, conflicted(1, 10, 20))).isPresent();
    }

    @Test
    void aValueThatNoWriteInTheHistoryMadeIsCaught() {
        assertThat(unexplained(CREATED, saw(2, 10, 20))).isPresent();
    }

    @Test
    void aWriteOfUnknownOutcomeMayApplyLateOrNeverButNotEarlyOrTwice() {
        HistoryOperation unknown = swapped(ABSENT, 1, 10, NEVER);

        assertThat(unexplained(unknown, saw(ABSENT, 20, 21))).isEmpty();
        assertThat(unexplained(unknown, saw(ABSENT, 20, 21), saw(1, 30, 31))).isEmpty();
        assertThat(unexplained(unknown, saw(1, 0, 1))).isPresent();
        assertThat(unexplained(unknown, swapped(1, ABSENT, 20, 21), saw(1, 30, 31)))
                .isPresent();
    }

    @Test
    void itAgreesWithTryingEveryOrder() {
        Random random = new Random(1);
        Set<Boolean> verdicts = new HashSet<>();
        for (int round = 0; round < 3_000; round++) {
            List<HistoryOperation> history =
                    Stream.generate(() -> randomOperation(random)).limit(5).toList();
            boolean expected = hasOrder(history, ABSENT);
            assertThat(Linearizability.findUnexplained(history).isEmpty())
                    .as("%s", history)
                    .isEqualTo(expected);
            verdicts.add(expected);
        }
        assertThat(verdicts).hasSize(2);
    }

    private static HistoryOperation randomOperation(Random random) {
        long start = random.nextInt(10);
        long end = start + random.nextInt(10);
        return switch (random.nextInt(5)) {
            case 0 -> saw(random.nextInt(3), start, end);
            case 1 -> conflicted(random.nextInt(3), start, end);
            case 2 -> swapped(random.nextInt(3), random.nextInt(3), start, end);
            case 3 ->
                new HistoryOperation(new Step.Wrote(random.nextInt(3)), start, random.nextBoolean() ? end : NEVER, "");
            default -> swapped(random.nextInt(3), random.nextInt(3), start, NEVER);
        };
    }

    private static boolean hasOrder(List<HistoryOperation> left, long value) {
        return left.stream().noneMatch(HistoryOperation::isCertain)
                || left.stream().anyMatch(first -> {
                    List<HistoryOperation> rest = new ArrayList<>(left);
                    rest.remove(first);
                    return rest.stream().allMatch(other -> other.end() >= first.start())
                            && switch (first.step()) {
                                case Step.Saw(long seen) -> seen == value && hasOrder(rest, value);
                                case Step.Conflicted(long expected) -> expected != value && hasOrder(rest, value);
                                case Step.Wrote(long next) -> hasOrder(rest, next);
                                case Step.Swapped(long expected, long next) ->
                                    expected == value && hasOrder(rest, next);
                            };
                });
    }

    private static Optional<HistoryOperation> unexplained(HistoryOperation... history) {
        return Linearizability.findUnexplained(List.of(history));
    }

    private static HistoryOperation saw(long value, long start, long end) {
        return new HistoryOperation(new Step.Saw(value), start, end, "");
    }

    private static HistoryOperation swapped(long expected, long next, long start, long end) {
        return new HistoryOperation(new Step.Swapped(expected, next), start, end, "");
    }

    private static HistoryOperation conflicted(long expected, long start, long end) {
        return new HistoryOperation(new Step.Conflicted(expected), start, end, "");
    }
}
