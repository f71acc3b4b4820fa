package tidemark.search.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tidemark.core.error.TidemarkException;
import tidemark.search.shard.ShardedIndex;

class AnalysisCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type': 'text', 'analyzer': 'keyword'}                                      | 40000 | false
            {'type': 'text', 'analyzer': 'keyword'}                                      | 30000 | true
            {'type': 'text', 'fields': {'f': {'type': 'text', 'analyzer': 'whole'}}}     | 40000 | false
            {'type': 'text', 'analyzer': 'grams'}                                        | 1000  | false
            {'type': 'text', 'analyzer': 'grams'}                                        | 10    | true
            {'type': 'keyword', 'normalizer': 'longer'}                                  | 9000  | false
            {'type': 'text'}                                                             | 40000 | true
            """)
    void aValueIsRefusedIfAPartOfItCouldNotBeIndexed(String field, int length, boolean accepted) {
        ShardedIndex index = new ShardedIndex("""
                {'analysis': {
                  'char_filter': {'longer': {'type': 'mapping', 'mappings': ['a => aaaa']}},
                  'filter': {'starts': {'type': 'edge_ngram', 'min_gram': 1, 'max_gram': 1000}},
                  'normalizer': {'longer': {'char_filter': ['longer']}},
                  'analyzer': {'whole': {'tokenizer': 'keyword'},
                               'grams': {'tokenizer': 'keyword', 'filter': ['starts', 'ngram']}}}}""", "{'title': " + field + "}");

        Throwable refusal = catchThrowable(() -> index.put("1", "{'title': '" + "a".repeat(length) + "'}"));

        if (accepted) {
            assertThat(refusal).isNull();
            assertThat(index.ids("{}")).containsExactly("1");
        } else {
            assertThat(refusal)
                    .isInstanceOfSatisfying(
                            TidemarkException.class,
                            e -> assertThat(e.failure().status()).isEqualTo(400));
        }
        assertThat(index.ids("{'query': {'exists': {'field': '_ignored'}}}")).isEmpty();
    }
}
