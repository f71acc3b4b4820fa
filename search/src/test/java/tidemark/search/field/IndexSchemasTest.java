package tidemark.search.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tidemark.search.field.InMemoryLuceneIndex.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.Mapping;
import tidemark.search.analysis.AnalyzeRequest;

class IndexSchemasTest {
    private final IndexSchemas schemas = new IndexSchemas();

    @Test
    void indicesWithTheSameAnalyzersKeepTheirOwnLimits() {
        IndexSchema usual = schemaWith("{}");
        IndexSchema generous = schemaWith("{'max_ngram_diff': 2}");

        assertThat(gramsOfOneToThree(generous).findValuesAsText("token"))
                .containsExactly("a", "ab", "abc", "b", "bc", "c");
        assertThatThrownBy(() -> gramsOfOneToThree(usual)).hasMessageContaining("index.max_ngram_diff");
    }

    private IndexSchema schemaWith(String settings) {
        return schemas.of(IndexMetadata.create(
                "homes",
                UUID.randomUUID(),
                IndexSettings.parse(json(settings)),
                Mapping.parse(json("{}")),
                List.of(0)));
    }

    private static JsonNode gramsOfOneToThree(IndexSchema schema) {
        JsonNode body = json("{'text': 'abc', 'tokenizer': {'type': 'ngram', 'min_gram': 1, 'max_gram': 3}}");
        return new AnalyzeRequest(JsonCursor.of(body, "_analyze", ErrorType.ILLEGAL_ARGUMENT))
                .run(schema.analyzers(), schema::indexAnalyzer, 100);
    }
}
