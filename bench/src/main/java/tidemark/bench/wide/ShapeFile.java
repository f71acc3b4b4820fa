package tidemark.bench.wide;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tidemark.bench.client.BenchJson;
import tidemark.bench.data.Shape;

/** A shape's mappings and operations, from its own resource file and from {@code common.yaml}. */
public record ShapeFile(Shape shape, JsonNode mappings, List<RequestTemplate> operations) {
    private static final ObjectMapper YAML = new YAMLMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    /** Reads the files, and keeps the operations whose names are wanted. */
    public static ShapeFile read(Shape shape, Predicate<String> wanted) {
        ObjectNode properties = BenchJson.object();
        List<RequestTemplate> operations = new ArrayList<>();
        for (JsonNode file : List.of(resource(shape.name()), resource("common"))) {
            properties.setAll(file.withObject("/properties"));
            for (RequestTemplate.Kind kind : RequestTemplate.Kind.values()) {
                file.path(kind.toString())
                        .forEachEntry((name, entry) -> operations.add(
                                RequestTemplate.parse(shape.name() + "." + kind + "." + name, kind, entry)));
            }
        }
        return new ShapeFile(
                shape,
                BenchJson.object().set("properties", properties),
                operations.stream()
                        .filter(operation -> wanted.test(operation.name()))
                        .toList());
    }

    public String loadName() {
        return shape.name() + ".load";
    }

    private static JsonNode resource(String name) {
        try {
            return YAML.readTree(Resources.toByteArray(Resources.getResource(ShapeFile.class, name + ".yaml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
