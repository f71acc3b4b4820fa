package tidemark.bench.wide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.bench.client.BenchJson;
import tidemark.bench.data.Shape;

class WideOperationsTest {
    @Test
    void everyTemplateNamesOnlyParametersThatItsShapeHas() {
        for (Shape shape : Shape.all()) {
            ShapeFile file = ShapeFile.read(shape, name -> true);
            TemplateValues values = new TemplateValues(Dataset.of(file, 10, 1), new SplittableRandom(1));
            assertThat(file.operations().stream().flatMap(operation -> operation.steps().stream()))
                    .isNotEmpty()
                    .allSatisfy(step -> assertThat(
                                    values.fill(step.template().path("request").asText())
                                            + values.bodyOf(step.template()))
                            .matches("(?s)(GET|PUT|POST|DELETE) /[^$]+"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'took': 1, 'sum': 1.0000001}           | {'took': 2, 'sum': 1}                   | true
            {'count': 1000000}                      | {'count': 1000001}                      | false
            {'buckets': [{'key': 'a'}]}             | {'buckets': []}                         | false
            {'_id': 'a', '_score': 1, 'sort': [1]}  | {'_id': 'b', '_score': 1, 'sort': [1]}  | true
            {'_id': 'a', '_score': 1, 'sort': [1]}  | {'_id': 'b', '_score': 1, 'sort': [2]}  | false
            {'_id': 'a', '_score': 1}               | {'_id': 'a', '_score': 1, 'fields': {}} | false
            """)
    void answersAgreeDespiteTiesAndRoundingButNothingElse(String first, String second, boolean agree) {
        AnswerDiff diff = new AnswerDiff(AnswerDiff.ROUNDING, Set.of());

        assertThat(diff.between(json(first), json(second)).isEmpty()).isEqualTo(agree);
    }

    private static JsonNode json(String text) {
        return BenchJson.parse(text.replace('\'', '"').getBytes(UTF_8));
    }
}
