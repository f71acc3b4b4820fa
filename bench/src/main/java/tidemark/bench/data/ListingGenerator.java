package tidemark.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tidemark.bench.client.BenchJson;

/** Generates made-up listings of homes for sale, the same in every run. */
public final class ListingGenerator {
    private static final String MAPPINGS = """
            {"properties": {
              "title": {"type": "text"}, "estate": {"type": "keyword"}, "district": {"type": "keyword"},
              "orientation": {"type": "keyword"}, "rooms": {"type": "integer"}, "area": {"type": "float"},
              "price": {"type": "double"}, "floor": {"type": "integer"}, "year_built": {"type": "integer"},
              "has_lift": {"type": "boolean"}, "listed": {"type": "date"}}}""";

    private static final List<String> WORDS = Splitter.on(' ')
            .splitToList(
                    "flat bright quiet near park balcony renovated station spacious garden view school corner kitchen new"
                            + " river garage cosy terrace market lift loft courtyard sunny duplex furnished cellar lake"
                            + " studio townhouse attic harbour fireplace library orchard penthouse workshop sauna");
    private static final List<String> ORIENTATIONS = List.of("south", "north", "east", "west");
    private static final int DISTRICTS = 40;
    private static final int ESTATES = 5_000;

    private ListingGenerator() {}

    public static Corpus generate(int count) {
        SplittableRandom random = new SplittableRandom(1);
        return new Corpus(
                IntStream.range(0, count)
                        .mapToObj(number -> listing(random).toString().getBytes(UTF_8))
                        .toList(),
                (ObjectNode) BenchJson.parse(MAPPINGS.getBytes(UTF_8)),
                new SearchFields(Optional.of("title"), Optional.of("district"), Optional.of("price")));
    }

    private static ObjectNode listing(SplittableRandom random) {
        int rooms = 1 + Skew.mild(random, 6);
        double area = (rooms * 220 + random.nextInt(400)) / 10.0;
        return BenchJson.object()
                .put(
                        "title",
                        Stream.generate(() -> WORDS.get(Skew.mild(random, WORDS.size())))
                                .limit(random.nextInt(5, 14))
                                .collect(Collectors.joining(" ")))
                .put("estate", "Estate " + Skew.mild(random, ESTATES))
                .put("district", "District " + Skew.mild(random, DISTRICTS))
                .put("orientation", ORIENTATIONS.get(Skew.mild(random, ORIENTATIONS.size())))
                .put("rooms", rooms)
                .put("area", area)
                .put("price", Math.round(area * random.nextInt(2_000, 9_000)))
                .put("floor", Skew.mild(random, 30))
                .put("year_built", random.nextInt(1950, 2026))
                .put("has_lift", random.nextBoolean())
                .put(
                        "listed",
                        LocalDate.of(2020, 1, 1).plusDays(random.nextInt(2_000)).toString());
    }
}
