package tidemark.bench.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tidemark.bench.client.WrongAnswer;
import tidemark.bench.data.SearchGenerator.Search;

/**
 * Generates the searches of a housing site, each with a check of its answer against a plain scan. Half ask for a page
 * of listings, a quarter for facets, and a quarter for the estates that begin with what was typed. Any thread may call.
 *
 * @param facetsOnId whether the facets include one on the field that differs in every listing
 */
public record HouseSearches(List<House> houses, boolean facetsOnId) {
    private static final int PAGE = 10;
    private static final int PRICE_BAND = 200;

    private enum Order {
        PRICE("price", "asc", House::price),
        UNIT_PRICE("unit_price", "asc", House::unitPrice),
        AREA("area", "desc", house -> -house.area()),
        // A scan knows no scores, so any page of matches passes.
        SCORE("_score", "desc", house -> 0);

        final String field;
        final String direction;

        @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
        final ToDoubleFunction<House> rank;

        Order(String field, String direction, ToDoubleFunction<House> rank) {
            this.field = field;
            this.direction = direction;
            this.rank = rank;
        }
    }

    public Search of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        House like = houses.get(random.nextInt(houses.size()));
        return switch (Math.floorMod(seed, 4)) {
            case 0 -> facets(like.city(), random);
            case 1 -> suggestions(like.estate().substring(0, random.nextInt(1, 4)));
            default -> page(like, random);
        };
    }

    private Search page(House like, SplittableRandom random) {
        // A title has phrases of four characters, with a comma between them.
        int start = 5 * random.nextInt(like.title().length() / 5 + 1) + random.nextInt(3);
        String word = like.title().substring(start, start + 2);
        String facing = like.orientation().getFirst();
        int smallest = (int) like.area() - random.nextInt(40);
        int largest = (int) like.area() + random.nextInt(1, 61);
        int budget = like.price() + random.nextInt(1, 401);
        Order order = Order.values()[random.nextInt(Order.values().length)];
        return search(
                "\"size\":" + PAGE + ",\"sort\":[{\"" + order.field + "\":\"" + order.direction + "\"}],"
                        + "\"query\":{\"bool\":{\"must\":{\"match\":{\"title\":{\"query\":\"" + word
                        + "\",\"operator\":\"and\"}}},\"filter\":[" + cityAndArea(like.city(), smallest, largest)
                        + ",{\"term\":{\"orientation\":\"" + facing + "\"}},{\"range\":{\"price\":{\"lte\":" + budget
                        + "}}}]}}",
                inCityAndArea(like.city(), smallest, largest)
                        .and(house -> house.price() <= budget
                                && house.orientation().contains(facing)
                                && house.title().indexOf(word.charAt(0)) >= 0
                                && house.title().indexOf(word.charAt(1)) >= 0),
                (answer, matching) -> checkPage(answer, matching, order));
    }

    private Search facets(String city, SplittableRandom random) {
        int smallest = random.nextInt(20, 120);
        int largest = smallest + random.nextInt(20, 170);
        return search(
                "\"size\":0,\"query\":{\"bool\":{\"filter\":[" + cityAndArea(city, smallest, largest) + "]}},\"aggs\":{"
                        + exactTerms("neighbourhood") + "," + exactTerms("layout")
                        + (facetsOnId ? ",\"id\":{\"terms\":{\"field\":\"id\"}}" : "")
                        + ",\"price\":{\"histogram\":{\"field\":\"price\",\"min_doc_count\":1,\"interval\":"
                        + PRICE_BAND + "}}}",
                inCityAndArea(city, smallest, largest),
                (answer, matching) -> {
                    checkTerms(answer, "neighbourhood", matching.stream().map(House::neighbourhood));
                    checkTerms(answer, "layout", matching.stream().map(House::layout));
                    if (facetsOnId) {
                        checkTerms(answer, "id", matching.stream().map(House::id));
                    }
                    Stream<Integer> bands = matching.stream().map(house -> house.price() / PRICE_BAND * PRICE_BAND);
                    WrongAnswer.unlessEqual(
                            "the price bands",
                            List.copyOf(counts(bands).entrySet()),
                            buckets(answer, "price", JsonNode::asInt));
                });
    }

    private Search suggestions(String typed) {
        return search(
                "\"size\":0,\"query\":{\"prefix\":{\"estate\":\"" + typed + "\"}},\"aggs\":{" + exactTerms("estate")
                        + "}",
                house -> house.estate().startsWith(typed),
                (answer, matching) ->
                        checkTerms(answer, "estate", matching.stream().map(House::estate)));
    }

    private Search search(String members, Predicate<House> matches, BiConsumer<JsonNode, List<House>> details) {
        String body = "{\"track_total_hits\":true," + members + "}";
        return new Search(body, answer -> {
            List<House> matching = houses.stream().filter(matches).toList();
            WrongAnswer.unlessEqual(
                    "the total of " + body,
                    matching.size(),
                    answer.at("/hits/total/value").asInt(-1));
            details.accept(answer, matching);
        });
    }

    private static String cityAndArea(String city, int smallest, int largest) {
        return "{\"term\":{\"city\":\"" + city + "\"}},{\"range\":{\"area\":{\"gte\":" + smallest + ",\"lte\":"
                + largest + "}}}";
    }

    private static Predicate<House> inCityAndArea(String city, int smallest, int largest) {
        return house -> house.area() >= smallest
                && house.area() <= largest
                && house.city().equals(city);
    }

    /** Asks each shard for all its terms, so that the counts are exact on any server. */
    private static String exactTerms(String field) {
        return "\"" + field + "\":{\"terms\":{\"field\":\"" + field + "\",\"shard_size\":10000}}";
    }

    private void checkPage(JsonNode answer, List<House> matching, Order order) {
        Set<House> page = new LinkedHashSet<>();
        for (JsonNode hit : answer.at("/hits/hits")) {
            House house = houses.get(Math.floorMod(hit.path("_id").asInt(), houses.size()));
            ObjectNode source = hit.withObject("/_source").deepCopy().without("n");
            WrongAnswer.unlessEqual("the source of a hit", house.source(), source);
            WrongAnswer.unlessEqual("whether hit " + house.id() + " matches", true, matching.contains(house));
            page.add(house);
        }
        WrongAnswer.unlessEqual(
                "the order by " + order.field,
                matching.stream()
                        .mapToDouble(order.rank)
                        .sorted()
                        .limit(PAGE)
                        .boxed()
                        .toList(),
                page.stream().map(order.rank::applyAsDouble).toList());
    }

    private static void checkTerms(JsonNode answer, String field, Stream<String> values) {
        WrongAnswer.unlessEqual(
                "the buckets of " + field,
                counts(values).entrySet().stream()
                        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                        .limit(PAGE)
                        .toList(),
                buckets(answer, field, JsonNode::asText));
    }

    private static <K extends Comparable<K>> Map<K, Long> counts(Stream<K> values) {
        return values.collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()));
    }

    private static <K> List<Map.Entry<K, Long>> buckets(JsonNode answer, String name, Function<JsonNode, K> key) {
        return answer.at("/aggregations/" + name + "/buckets")
                .valueStream()
                .map(bucket -> Map.entry(
                        key.apply(bucket.path("key")), bucket.path("doc_count").asLong()))
                .toList();
    }
}
