package tidemark.search.aggregation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tidemark.core.json.Json;

/** Seeded random documents with absent, single and repeated values, and two levels of nested objects. */
final class RandomHomeDocuments {
    static final String MAPPING = """
            {'properties': {
              'tag': {'type': 'keyword'}, 'street': {'type': 'keyword'}, 'floor': {'type': 'integer'},
              'price': {'type': 'double'}, 'area': {'type': 'float'}, 'seen': {'type': 'date'},
              'rooms': {'type': 'nested', 'properties': {
                'use': {'type': 'keyword'}, 'size': {'type': 'long'},
                'lamps': {'type': 'nested', 'properties': {'make': {'type': 'keyword'}, 'watts': {'type': 'short'}}}}}}}
            """;

    private RandomHomeDocuments() {}

    static List<JsonNode> random(Random random, int count) {
        return Stream.generate(() -> home(random)).limit(count).toList();
    }

    private static JsonNode home(Random random) {
        ObjectNode home = Json.object();
        fill(home, "tag", random, () -> "t" + random.nextInt(6));
        fill(home, "street", random, () -> "s" + (int) Math.abs(random.nextGaussian() * 15));
        fill(home, "floor", random, () -> random.nextInt(-3, 20));
        // Quarters add up without rounding, so sums can be compared exactly.
        fill(home, "price", random, () -> random.nextInt(-40, 400) / 4.0);
        fill(home, "area", random, () -> random.nextInt(200) / 4.0);
        fill(home, "seen", random, () -> 1_700_000_000_000L + random.nextLong(20_000_000_000L));
        fill(home, "rooms", random, () -> {
            ObjectNode room = Json.object();
            fill(room, "use", random, () -> "u" + random.nextInt(4));
            fill(room, "size", random, () -> random.nextInt(30));
            fill(
                    room,
                    "lamps",
                    random,
                    () -> Json.object().put("make", "m" + random.nextInt(3)).put("watts", random.nextInt(60)));
            return room;
        });
        // Fields that never have several values are read in another way.
        for (String single : List.of("street", "area")) {
            if (home.has(single)) {
                home.set(single, home.get(single).get(0));
            }
        }
        return home;
    }

    private static void fill(ObjectNode parent, String field, Random random, Supplier<Object> value) {
        int count = List.of(0, 1, 1, 1, 2, 3).get(random.nextInt(6));
        if (count > 0) {
            parent.set(field, Json.tree(Stream.generate(value).limit(count).toList()));
        }
    }
}
