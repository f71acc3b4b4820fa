package tidemark.server.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tidemark.core.json.Json;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** Runs the tutorial as far as it needs only REST. The check .ci/checks/manual_examples.py runs all of it. */
class TutorialTest {
    private static final String FIRST_SECTION_BEYOND_REST = "## Use the same document over Redis";
    private static final Pattern ANSWER = Pattern.compile("```json\n([^`]*)```");

    @Test
    void everyRequestOfTheTutorialGetsTheAnswerShownBelowIt() throws IOException {
        String page = Files.readString(Path.of("../docs/guides/tutorial.md"));
        assertThat(page).contains(FIRST_SECTION_BEYOND_REST);
        String tutorial = page.substring(0, page.indexOf(FIRST_SECTION_BEYOND_REST));
        List<JsonNode> shown = ANSWER.matcher(tutorial)
                .results()
                .map(answer -> Json.parse(answer.group(1)))
                .toList();

        List<Rest.Response> answers = Curl.runAll(tutorial, TestNode.rest());

        assertThat(answers).isNotEmpty().map(TutorialTest::abridged).containsExactlyElementsOf(shown);
    }

    private static JsonNode abridged(Rest.Response answer) {
        JsonNode json = answer.json();
        if (json.get("error") instanceof ObjectNode error) {
            error.retain("type");
        }
        return json;
    }
}
