package tidemark.server.events;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tidemark.core.json.Json;
import tidemark.server.TestNode;

/** Produces the events of docs/guides/events.md as its kcat command does. No other test uses the shared node's event topics. */
class EventsPageTest {
    private static final Pattern EXAMPLE =
            Pattern.compile("<<'END'\n(?<events>.*?)END\n.*?```json\n(?<results>.*?)```", Pattern.DOTALL);

    @Test
    void theEventsOfThePageGetTheResultsShownBelowThem() throws IOException {
        Matcher example = EXAMPLE.matcher(Files.readString(Path.of("../docs/guides/events.md")));
        assertThat(example.find()).isTrue();
        List<JsonNode> shown = example.group("results").lines().map(Json::parse).toList();

        try (EventClient client = new EventClient(TestNode.kafkaAddress(), "tidemark")) {
            List<JsonNode> results = client.ask(example.group("events").lines().toArray(String[]::new));

            assertThat(Streams.zip(results.stream(), shown.stream(), EventsPageTest::abridged))
                    .hasSameSizeAs(results)
                    .isEqualTo(shown);
        }
    }

    private static JsonNode abridged(JsonNode whole, JsonNode shown) {
        if (!shown.isObject()) {
            return whole;
        }
        ObjectNode kept = Json.object();
        shown.forEachEntry((name, value) -> kept.set(name, abridged(whole.path(name), value)));
        return kept;
    }
}
