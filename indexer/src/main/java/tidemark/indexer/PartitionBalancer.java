package tidemark.indexer;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Divides the partitions evenly among the indexers of a replica set, moving as few as possible. A partition that moves
 * also stays with its old indexer until the new one serves it, so that the replica set can always search it.
 */
final class PartitionBalancer {
    /**
     * The partitions that an indexer has now.
     *
     * @param serving the held partitions that have caught up
     */
    record Holding(Set<Integer> held, Set<Integer> serving) {}

    /**
     * The partitions that an indexer is given.
     *
     * @param awaited the partitions that another indexer keeps until this one serves them
     */
    record Share(Set<Integer> partitions, Set<Integer> awaited) {}

    private PartitionBalancer() {}

    static Map<String, Share> of(SortedMap<String, Holding> members, int partitionCount) {
        Map<String, Share> shares = new TreeMap<>();
        members.keySet().forEach(member -> shares.put(member, new Share(new TreeSet<>(), new TreeSet<>())));
        targets(members, partitionCount).forEach((partition, target) -> {
            Share share = Objects.requireNonNull(shares.get(target));
            share.partitions().add(partition);
            if (!Objects.requireNonNull(members.get(target)).serving().contains(partition)) {
                members.forEach((other, holding) -> {
                    if (!other.equals(target) && holding.held().contains(partition)) {
                        Objects.requireNonNull(shares.get(other)).partitions().add(partition);
                        share.awaited().add(partition);
                    }
                });
            }
        });
        return shares;
    }

    /**
     * Picks the final indexer of each partition. Members that hold the fewest choose first, so that a new member keeps
     * what it has been building.
     */
    private static Map<Integer, String> targets(SortedMap<String, Holding> members, int partitionCount) {
        List<Map.Entry<String, Holding>> leastFirst = members.entrySet().stream()
                .sorted(Comparator.comparingInt(
                        member -> member.getValue().held().size()))
                .toList();
        Map<Integer, String> targets = new HashMap<>();
        List<String> vacancies = new ArrayList<>();
        for (int rank = 0; rank < leastFirst.size(); rank++) {
            String member = leastFirst.get(rank).getKey();
            Holding holding = leastFirst.get(rank).getValue();
            int quota = (partitionCount + rank) / leastFirst.size();
            List<Integer> kept = Sets.difference(holding.held(), targets.keySet()).stream()
                    .sorted(Comparator.comparing(
                                    (Integer partition) -> !holding.serving().contains(partition))
                            .thenComparing(Comparator.naturalOrder()))
                    .limit(quota)
                    .toList();
            kept.forEach(partition -> targets.put(partition, member));
            vacancies.addAll(Collections.nCopies(quota - kept.size(), member));
        }
        Iterator<String> vacant = vacancies.iterator();
        IntStream.range(0, partitionCount)
                .forEach(partition -> targets.computeIfAbsent(partition, free -> vacant.next()));
        return targets;
    }
}
