package tidemark.bench.data;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tidemark.bench.client.BenchJson;

/** Examines the documents of a user's file, and chooses the fields to search. */
final class FieldSurvey {
    private static final int MAX_CATEGORIES = 1_000;
    private static final int MAX_CATEGORY_LENGTH = 256;

    private static final class Field {
        final String name;
        final Set<JsonNode> someValues = new HashSet<>();
        boolean onlyStrings = true;
        boolean onlyNumbers = true;
        long characters;
        int longest;

        Field(String name) {
            this.name = name;
        }

        void add(JsonNode value) {
            onlyStrings &= value.isTextual();
            onlyNumbers &= value.isNumber();
            characters += value.asText().length();
            longest = Math.max(longest, value.asText().length());
            if (value.isValueNode() && someValues.size() <= MAX_CATEGORIES) {
                someValues.add(value);
            }
        }

        int variety() {
            return someValues.size();
        }
    }

    private final Map<String, Field> fields = new LinkedHashMap<>();

    void add(JsonNode document) {
        document.forEachEntry((name, value) -> {
            if (!value.isNull()) {
                fields.computeIfAbsent(name, Field::new).add(value);
            }
        });
    }

    SearchFields choose() {
        Optional<Field> text =
                all().filter(field -> field.onlyStrings).max(Comparator.comparingLong(field -> field.characters));
        Optional<Field> category = all().filter(field -> field.onlyStrings && !text.equals(Optional.of(field)))
                .filter(field -> field.variety() <= MAX_CATEGORIES && field.longest <= MAX_CATEGORY_LENGTH)
                .max(Comparator.comparingInt(Field::variety));
        Optional<Field> number = all().filter(field -> field.onlyNumbers).max(Comparator.comparingInt(Field::variety));
        return new SearchFields(
                text.map(field -> field.name), category.map(field -> field.name), number.map(field -> field.name));
    }

    /**
     * Maps the searched fields, and leaves the others to the server. Date detection is off, since it would reject a
     * file in which only some values look like dates.
     */
    ObjectNode mappings() {
        SearchFields chosen = choose();
        ObjectNode mappings = BenchJson.object().put("date_detection", false);
        ObjectNode properties = mappings.putObject("properties");
        chosen.text()
                .ifPresent(
                        name -> properties.putObject(name).put("type", "text").put("analyzer", "whitespace"));
        chosen.category().ifPresent(name -> properties.putObject(name).put("type", "keyword"));
        chosen.number().ifPresent(name -> properties.putObject(name).put("type", "double"));
        return mappings;
    }

    private Stream<Field> all() {
        return fields.values().stream();
    }
}
