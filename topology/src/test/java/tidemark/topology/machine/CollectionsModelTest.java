package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Collections large enough to have many pages and slots, against the JDK's, on seeded random commands. */
class CollectionsModelTest {
    private final TestKeys keys = new TestKeys(new TestPartition());
    private final Random random = new Random(4);

    @Test
    void aSortedSetKeepsItsOrderAndRanksAsItGrowsAndShrinks() {
        Map<String, Integer> scores = new HashMap<>();
        for (int round = 0; round < 160; round++) {
            boolean growing = round < 80;
            StringBuilder change = new StringBuilder(growing ? "ZADD z" : "ZREM z");
            for (int i = 0; i < (growing ? 60 : 200); i++) {
                int number = random.nextInt(4_000);
                String member = "m" + number + (number % 200 == 0 ? "x".repeat(9_000) : "");
                if (growing) {
                    scores.put(member, random.nextInt(500));
                    change.append(' ').append(scores.get(member));
                } else {
                    scores.remove(member);
                }
                change.append(' ').append(member);
            }
            keys.run(change.toString());

            List<String> order = scores.keySet().stream()
                    .sorted(Comparator.<String, Integer>comparing(scores::get).thenComparing(Comparator.naturalOrder()))
                    .toList();
            int rank = random.nextInt(order.size());
            int score = scores.get(order.get(rank));
            assertThat(keys.exec(
                            "ZRANGE z 0 -1",
                            "ZRANK z " + order.get(rank),
                            "ZREVRANGE z " + rank + " " + rank,
                            "ZCOUNT z (" + score + " +inf"))
                    .containsExactly(
                            order,
                            (long) rank,
                            List.of(order.reversed().get(rank)),
                            scores.values().stream()
                                    .filter(other -> other > score)
                                    .count());
        }
    }

    @Test
    void aListKeepsItsOrderThroughInsertsRemovalsAndTrims() {
        List<String> list = new ArrayList<>();
        for (int round = 0; round < 1_500; round++) {
            String element = "e" + random.nextInt(30);
            int choice = random.nextInt(40);
            if (choice == 0) {
                int from = random.nextInt(list.size() + 1);
                keys.run("LTRIM l " + from + " -1");
                list.subList(0, from).clear();
            } else if (choice < 5) {
                keys.run("LREM l 0 " + element);
                list.removeIf(element::equals);
            } else if (choice < 20 && list.contains(element)) {
                keys.run("LINSERT l AFTER " + element + " e" + choice);
                list.add(list.indexOf(element) + 1, "e" + choice);
            } else {
                keys.run((choice % 2 == 0 ? "LPUSH l " : "RPUSH l ") + element);
                list.add(choice % 2 == 0 ? 0 : list.size(), element);
            }
            assertThat(keys.run("LRANGE l 0 -1")).isEqualTo(list);
        }
    }

    @Test
    void aScanMissesNoMemberThatStaysWhileOthersComeAndGo() {
        Set<Object> staying = new HashSet<>();
        for (int number = 0; number < 500; number++) {
            keys.run("SADD s m" + number);
            staying.add("m" + number);
        }
        Set<Object> seen = new HashSet<>();
        Object cursor = "0";
        do {
            List<?> page = (List<?>) keys.run("SSCAN s " + cursor + " COUNT 7");
            cursor = page.getFirst();
            seen.addAll((List<?>) page.getLast());
            staying.removeAll((List<?>) keys.run("SPOP s 4"));
            keys.run("SADD s new" + cursor);
        } while (!cursor.equals("0"));

        assertThat(seen).containsAll(staying);
        assertThat(staying).hasSizeGreaterThan(100);
    }
}
