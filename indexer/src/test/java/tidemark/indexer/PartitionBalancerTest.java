package tidemark.indexer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.indexer.PartitionBalancer.Holding;
import tidemark.indexer.PartitionBalancer.Share;

class PartitionBalancerTest {
    private static final Holding NOTHING = new Holding(Set.of(), Set.of());

    private final SortedMap<String, Holding> members = new TreeMap<>();

    @Test
    void aNewcomerBuildsItsShareWhileTheOldIndexerGoesOnServingIt() {
        Set<Integer> all = Set.of(0, 1, 2, 3);
        members.putAll(Map.of("old", new Holding(all, all), "new", NOTHING));

        assertThat(rebalance(4))
                .containsEntry("old", new Share(all, Set.of()))
                .containsEntry("new", new Share(Set.of(2, 3), Set.of(2, 3)));
        catchUp("new");
        assertThat(rebalance(4))
                .containsEntry("old", new Share(Set.of(0, 1), Set.of()))
                .containsEntry("new", new Share(Set.of(2, 3), Set.of()));
    }

    @Test
    void howeverIndexersComeAndGoNothingServedIsDroppedAndTheSharesEndUpEven() {
        Random random = new Random(1);
        for (int run = 0; run < 2_000; run++) {
            int partitions = 1 + random.nextInt(12);
            members.clear();
            members.put("first", NOTHING);
            for (int step = 0; step < 12; step++) {
                String any = List.copyOf(members.keySet()).get(random.nextInt(members.size()));
                switch (random.nextInt(members.size() > 1 ? 4 : 3)) {
                    case 0 -> members.put("m" + random.nextInt(100), NOTHING);
                    case 1, 2 -> catchUp(any);
                    default -> members.remove(any);
                }
                rebalance(partitions);
            }
            for (int rounds = 0;
                    rebalance(partitions).values().stream()
                            .anyMatch(share -> !share.awaited().isEmpty());
                    rounds++) {
                assertThat(rounds).as("rebalances in run %d", run).isLessThan(5);
                List.copyOf(members.keySet()).forEach(this::catchUp);
            }

            IntSummaryStatistics sizes = members.values().stream()
                    .mapToInt(holding -> holding.held().size())
                    .summaryStatistics();
            assertThat(sizes.getSum()).isEqualTo(partitions);
            assertThat(sizes.getMax() - sizes.getMin()).isLessThan(2);
        }
    }

    private Map<String, Share> rebalance(int partitions) {
        Set<Integer> served = union(Holding::serving);
        Set<Integer> given = new HashSet<>();
        Set<Integer> taken = new HashSet<>();
        Map<String, Share> shares = PartitionBalancer.of(members, partitions);
        shares.forEach((member, share) -> {
            Holding before = members.get(member);
            given.addAll(Sets.difference(share.partitions(), before.held()));
            taken.addAll(Sets.difference(before.held(), share.partitions()));
            members.put(
                    member,
                    new Holding(
                            share.partitions(),
                            Sets.intersection(before.serving(), share.partitions())
                                    .immutableCopy()));
        });

        assertThat(union(Holding::serving)).isEqualTo(served);
        assertThat(union(Holding::held))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, partitions).boxed().toList());
        // Kafka refuses to give and take one partition in one rebalance.
        assertThat(Sets.intersection(given, taken)).isEmpty();
        return shares;
    }

    private void catchUp(String member) {
        members.compute(member, (name, holding) -> new Holding(holding.held(), holding.held()));
    }

    private Set<Integer> union(Function<Holding, Set<Integer>> part) {
        return members.values().stream().map(part).flatMap(Set::stream).collect(Collectors.toSet());
    }
}
