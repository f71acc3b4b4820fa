package tidemark.bench.data;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import tidemark.bench.client.BenchJson;

/** A shop's products, each with nested offers and reviews. */
final class ProductShape implements Shape {
    private static final List<String> COLOURS =
            List.of("black", "white", "blue", "grey", "red", "green", "brown", "pink", "yellow", "orange");
    private static final List<String> SIZES = List.of("M", "L", "S", "XL", "XS", "XXL");

    @Override
    public String name() {
        return "products";
    }

    @Override
    public int weight() {
        return 5;
    }

    @Override
    public ObjectNode fields(SplittableRandom random, double progress) {
        double price = price(random);
        ObjectNode product = BenchJson.object()
                .put("name", Vocabulary.words(random, random.nextInt(3, 8)))
                .put("description", Vocabulary.sentences(random, 2))
                .put("brand", brand(random))
                .put("category", category(random))
                .put("price", price)
                .put("sold", Skew.zipf(random, 50_000))
                .put("available", random.nextInt(8) > 0);
        ArrayNode offers = product.putArray("offers");
        for (int left = 1 + Skew.mild(random, 8); left > 0; left--) {
            offers.addObject()
                    .put("colour", Skew.mild(random, COLOURS))
                    .put("size", Skew.mild(random, SIZES))
                    .put("price", Math.round(price * random.nextInt(80, 130)) / 100.0)
                    .put("stock", Skew.zipf(random, 500));
        }
        ArrayNode reviews = product.putArray("reviews");
        for (int left = Skew.zipf(random, 8); left > 0; left--) {
            reviews.addObject().put("stars", 5 - Skew.mild(random, 5)).put("text", Vocabulary.sentences(random, 1));
        }
        return product;
    }

    @Override
    public Map<String, Function<SplittableRandom, Object>> parameters() {
        return Map.ofEntries(
                Map.entry("word", Vocabulary::searchWord),
                Map.entry("brand", ProductShape::brand),
                Map.entry("category", ProductShape::category),
                Map.entry("price", ProductShape::price),
                Map.entry("colour", random -> Skew.mild(random, COLOURS)),
                Map.entry("size", random -> Skew.mild(random, SIZES)));
    }

    private static String brand(SplittableRandom random) {
        return "Brand " + Skew.zipf(random, 2_000);
    }

    private static String category(SplittableRandom random) {
        return "Category " + Skew.zipf(random, 200);
    }

    private static double price(SplittableRandom random) {
        return Math.round(Skew.logNormal(random, 4_000, 1)) / 100.0;
    }
}
