package tidemark.server.simulation;

import com.google.common.base.Joiner;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Records requests that read lists and append their own numbers to them, and checks that they are strictly serializable.
 * For a request on one list, that means linearizable.
 *
 * <p>The final contents of a list give the order of its appends, and the length that a read saw places it among them.
 * With the order of real time, those are all the constraints, so the history is right if they have no cycle.
 */
final class AppendHistory {
    private static final long NEVER = Long.MAX_VALUE;

    final class Request {
        final int number = requests.size();
        private final String what;
        private final long start;
        private final List<String> appends = new ArrayList<>();
        private final Map<String, List<Integer>> reads = new TreeMap<>();

        /** For each list, the least and the most entries that it had when the request took effect. */
        private final Map<String, Range<Integer>> lengths = new TreeMap<>();

        private long end = NEVER;
        private boolean refused;

        private Request(String what, long start) {
            this.what = what;
            this.start = start;
        }

        void appends(String list) {
            appends.add(list);
        }

        void saw(String list, List<Integer> entries) {
            reads.put(list, entries);
            sawLength(list, Range.singleton(entries.size()));
        }

        void sawLength(String list, Range<Integer> length) {
            lengths.put(list, length);
        }

        void succeeded() {
            end = clock.getAsLong();
        }

        boolean hasSucceeded() {
            return end != NEVER;
        }

        /** The request appended nothing and never will, and what it was to see no longer holds. */
        void refused() {
            refused = true;
            reads.clear();
            lengths.clear();
        }

        @Override
        public String toString() {
            return "request " + number + " (" + what + " from " + EventLoop.seconds(start)
                    + (end == NEVER ? "" : " to " + EventLoop.seconds(end)) + (refused ? ", refused" : "")
                    + ") appends to " + appends + ", saw " + lengths + " " + reads;
        }
    }

    private final LongSupplier clock;
    private final List<Request> requests = new ArrayList<>();

    AppendHistory(LongSupplier clock) {
        this.clock = clock;
    }

    /** Starts a request. Its outcome is unknown until it succeeds or is refused. */
    Request begin(String what) {
        return begin(what, clock.getAsLong());
    }

    /**
     * Records what a search found, and throws if it shows only a part of some transaction. The search counts as one
     * read of each list, since it need not order writes that are unrelated to each other and concurrent with it.
     */
    void searched(Request search, Map<String, List<Integer>> lists) {
        lists.forEach((list, entries) -> {
            Request read = begin("search " + search.what, search.start);
            read.saw(list, entries);
            read.succeeded();
            for (int entry : entries) {
                Request writer = requests.get(entry);
                require(
                        writer.appends.stream()
                                .filter(lists::containsKey)
                                .allMatch(other -> lists.get(other).contains(entry)),
                        () -> "a search saw " + lists + ", which splits " + writer);
            }
        });
    }

    private Request begin(String what, long start) {
        requests.add(new Request(what, start));
        return requests.getLast();
    }

    List<Integer> acknowledgedAppendsTo(String list) {
        return requests.stream()
                .filter(request -> request.hasSucceeded() && !request.refused && request.appends.contains(list))
                .map(request -> request.number)
                .toList();
    }

    long answered() {
        return requests.stream().filter(request -> request.end != NEVER).count();
    }

    /** Throws if no order of the requests explains their answers and the final lists. */
    void check(Map<String, List<Integer>> lists) {
        List<BitSet> before =
                Stream.generate(BitSet::new).limit(requests.size()).toList();
        BitSet applied = new BitSet();
        lists.forEach((list, entries) -> {
            require(Set.copyOf(entries).size() == entries.size(), () -> "applied twice in " + list + ": " + entries);
            for (int i = 0; i < entries.size(); i++) {
                Request writer = requests.get(entries.get(i));
                require(!writer.refused && writer.appends.contains(list), () -> list + " holds " + writer);
                applied.set(writer.number);
                if (i > 0) {
                    before.get(writer.number).set(entries.get(i - 1));
                }
            }
        });
        List<Request> effective = requests.stream()
                .filter(request -> request.end != NEVER || applied.get(request.number))
                .toList();
        for (Request request : effective) {
            checkEntries(request, lists);
            request.lengths.forEach((list, length) -> place(request, lists.get(list), length, before));
            for (Request earlier : effective) {
                if (earlier.end < request.start) {
                    before.get(request.number).set(earlier.number);
                }
            }
        }
        requireNoCycle(effective, before);
    }

    private static void checkEntries(Request request, Map<String, List<Integer>> lists) {
        for (String list : request.appends) {
            require(request.refused || lists.get(list).contains(request.number), () -> list + " has lost " + request);
        }
        request.reads.forEach((list, seen) -> {
            List<Integer> all = lists.get(list);
            require(
                    all.subList(0, Math.min(all.size(), seen.size())).equals(seen),
                    () -> request + ", but " + list + " is " + all);
        });
    }

    private static void place(Request request, List<Integer> entries, Range<Integer> length, List<BitSet> before) {
        int least = length.lowerEndpoint();
        require(least <= entries.size(), () -> request + ", but the list is " + entries);
        if (least > 0) {
            before.get(request.number).set(entries.get(least - 1));
        }
        if (length.hasUpperBound() && least < entries.size() && entries.get(least) != request.number) {
            before.get(entries.get(least)).set(request.number);
        }
    }

    private void requireNoCycle(List<Request> effective, List<BitSet> before) {
        BitSet left = new BitSet();
        effective.forEach(request -> left.set(request.number));
        for (int count = -1; count != left.cardinality(); ) {
            count = left.cardinality();
            for (Request request : effective) {
                if (!before.get(request.number).intersects(left)) {
                    left.clear(request.number);
                }
            }
        }
        require(left.isEmpty(), () -> "each of these must come after the next:\n" + cycleAmong(left, before));
    }

    private String cycleAmong(BitSet left, List<BitSet> before) {
        List<Request> path = new ArrayList<>();
        Request next = requests.get(left.nextSetBit(0));
        while (!path.contains(next)) {
            path.add(next);
            next = requests.get(before.get(next.number).stream()
                    .filter(left::get)
                    .findFirst()
                    .orElseThrow());
        }
        return Joiner.on('\n').join(path.subList(path.indexOf(next), path.size()));
    }

    private static void require(boolean holds, Supplier<String> violation) {
        if (!holds) {
            throw new AssertionError(violation.get());
        }
    }
}
