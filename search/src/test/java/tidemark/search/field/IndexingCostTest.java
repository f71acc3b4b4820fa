package tidemark.search.field;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tidemark.search.shard.ShardedIndex.json;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.DocumentCheck.Scope;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.json.Source;
import tidemark.core.mapping.Mapping;
import tidemark.search.shard.ShardedIndex;

class IndexingCostTest {
    private static final String REFUSAL = "indexing the document would take more than [128mb] of memory";
    private static final String AS_YOU_TYPE = "{'properties': {'body': {'type': 'search_as_you_type'}}}";

    /** The document is under a megabyte, but the prefixes of its shingles make millions of distinct terms. */
    private static final String WORDS = new Random(1)
            .ints(120_000, 1 << 26, Integer.MAX_VALUE)
            .mapToObj(number -> Integer.toString(number, 36))
            .collect(joining(" "));

    private static final String COSTLY = "{'body': '" + WORDS + "'}";

    @Test
    void theStateMachineRunsNoRegularExpression() {
        String settings = """
                {'analysis': {'analyzer': {'splits': {'type': 'pattern', 'pattern': '(a|b)+'},
                  'marks': {'tokenizer': 'keyword', 'filter': ['marks']},
                  'strips': {'tokenizer': 'standard', 'char_filter': ['strips']}},
                 'char_filter': {'strips': {'type': 'pattern_replace', 'pattern': '(a|b)+'}},
                 'filter': {'marks': {'type': 'keyword_marker', 'keywords_pattern': '(a|b)+'}}}}""";
        Source deep = Source.of("{\"body\": \"" + "ab".repeat(600_000) + "\"}");
        for (String analyzer : List.of("splits", "marks", "strips")) {
            for (String type : List.of("text", "search_as_you_type")) {
                IndexMetadata index = indexOf(settings, "{'type': '" + type + "', 'analyzer': '" + analyzer + "'}");
                IndexSchemas schemas = new IndexSchemas();

                assertThatThrownBy(() -> schemas.check(index, deep, Scope.WHOLE))
                        .hasMessageContaining("backtracks");
                schemas.check(index, deep, Scope.repeatable(tokens -> {}));
            }
        }
    }

    @Test
    void theTokensOfARefusedDocumentAreSpent() {
        IndexMetadata index = indexOf("{}", "{'type': 'search_as_you_type'}");
        Source costly = Source.of(COSTLY.replace('\'', '"'));
        AtomicLong tokens = new AtomicLong();

        assertThatThrownBy(() -> new IndexSchemas().check(index, costly, Scope.repeatable(tokens::addAndGet)))
                .hasMessageContaining(REFUSAL);
        assertThat(tokens.get()).isGreaterThan(1_000_000);
    }

    @Test
    void anArrayHoldsAsManyIdsAsTheManualSays() {
        IndexSchemas schemas = new IndexSchemas();
        Map.of("{'type': 'keyword'}", 540_000, "{'type': 'text', 'fields': {'keyword': {'type': 'keyword'}}}", 335_000)
                .forEach((field, most) -> {
                    IndexMetadata index = indexOf("{}", field);
                    schemas.check(index, ids(most - 5000), Scope.WHOLE);
                    assertThatThrownBy(() -> schemas.check(index, ids(most + 10_000), Scope.WHOLE))
                            .hasMessageContaining(REFUSAL);
                });
    }

    @Test
    void aLongTextOfFewWordsIsCheap() {
        ShardedIndex index = ShardedIndex.of(1, "{'body': {'type': 'search_as_you_type'}}");

        index.put("1", "{'body': '" + "sunny flat with a view ".repeat(10_000) + "'}");

        assertThat(index.ids("{'query': {'match': {'body': 'sunny'}}}")).containsExactly("1");
    }

    @Test
    void ofAStoredDocumentOnlyTheCostliestFieldsAreLeftOut() {
        IndexSchema schema = new IndexSchemas()
                .of(IndexMetadata.create(
                        "old", UUID.randomUUID(), IndexSettings.DEFAULT, Mapping.parse(json(AS_YOU_TYPE)), List.of(0)));
        Source stored = Source.of(COSTLY.replace('\'', '"'));

        assertThat(schema.fieldsBeyond(128 << 20, stored)).containsExactly("body._index_prefix");
        assertThat(schema.fieldsBeyond(1L << 30, stored)).isEmpty();
    }

    private static IndexMetadata indexOf(String settings, String body) {
        Mapping mapping = Mapping.parse(json("{'properties': {'body': " + body + "}}"));
        return IndexMetadata.create(
                "index", UUID.randomUUID(), IndexSettings.parse(json(settings)), mapping, List.of(0));
    }

    private static Source ids(int count) {
        return Source.of(IntStream.range(0, count)
                .mapToObj(id -> Integer.toString(10_000_000 + id))
                .collect(joining("\",\"", "{\"body\": [\"", "\"]}")));
    }
}
