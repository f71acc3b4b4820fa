package tidemark.search.field;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.Sort;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.mapping.DocumentParser;
import tidemark.core.mapping.Mapping;
import tidemark.core.mapping.MappingOptions;

class IndexSchemaTest {
    private static final List<String> KEYS = List.of(
            "text",
            "keyword",
            "long",
            "float",
            "date",
            "ip",
            "geo",
            "suggest",
            "typed",
            "nested",
            "nested.long",
            "off",
            "a",
            "a.b",
            "b",
            "c",
            "lat",
            "lon",
            "input",
            "_id",
            "");
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "0",
            "7",
            "-1.5",
            "1e400",
            "9223372036854775808",
            "''",
            "'7'",
            "'1,2'",
            "'2024-05-17'",
            "'::1'",
            "'wi-fi 朝南两居'",
            "'!'",
            "'\\u0000'",
            "'\\ud800'",
            "[2, 1]");

    @Test
    void nestedObjectsComeBeforeTheirParentsAndCopiesReachTheRoot() throws IOException {
        try (InMemoryLuceneIndex shelf = new InMemoryLuceneIndex("""
                {'all': {'type': 'keyword'}, 'floors': {'type': 'nested', 'properties': {
                  'rooms': {'type': 'nested', 'properties': {'name': {'type': 'keyword', 'copy_to': 'all'}}}}}}""")) {
            shelf.add("{'floors': [{'rooms': [{'name': 'hall'}, {'name': 'study'}]}, {}]}");
            LeafReaderContext segment = shelf.reader().leaves().getFirst();

            assertThat(shelf.schema()
                            .scopeBits("floors.rooms")
                            .getBitSet(segment)
                            .prevSetBit(4))
                    .isEqualTo(1);
            assertThat(shelf.schema().scopeBits("floors").getBitSet(segment).nextSetBit(0))
                    .isEqualTo(2);
            assertThat(shelf.schema().scopeBits("").getBitSet(segment).nextSetBit(0))
                    .isEqualTo(4);
            assertThat(shelf.term("all", "study")).containsExactly(0);
        }
    }

    @Test
    void anImmenseTokenIsDroppedAndItsFieldListedAsIgnored() throws IOException {
        try (InMemoryLuceneIndex shelf = new InMemoryLuceneIndex("{'f': {'type': 'text', 'analyzer': 'keyword'}}")) {
            shelf.add("{'f': ['" + "x".repeat(40_000) + "', 'short']}", "{'f': 'short'}");

            assertThat(shelf.hits(shelf.field("f").termQuery("short", InMemoryLuceneIndex.DATES), Sort.INDEXORDER))
                    .extracting(StoredHit::ignored)
                    .containsExactly(List.of("f"), List.of());
            assertThat(shelf.term("_ignored", "f")).containsExactly(0);
        }
    }

    @Test
    void offsetsThatRunBackwardsAreRepaired() throws IOException {
        String settings =
                "{'analysis': {'analyzer': {'a': {'tokenizer': 'whitespace', 'filter': ['shingle', 'parts']}},"
                        + "'filter': {'parts': {'type': 'word_delimiter', 'catenate_all': true, 'preserve_original': true}}}}";
        try (InMemoryLuceneIndex shelf = new InMemoryLuceneIndex(
                settings, "{'f': {'type': 'text', 'analyzer': 'a', 'index_options': 'offsets'}}")) {
            shelf.add("{'f': ['wi-fi-6 power-shot-9 end', 'x-y']}");

            assertThat(shelf.term("f", "end")).containsExactly(0);
            assertThat(shelf.term("_ignored", "f")).containsExactly(0);
        }
    }

    @Test
    void aMappingThatNamesAnUnknownAnalyzerIsRefused() {
        Mapping mapping =
                Mapping.parse(InMemoryLuceneIndex.json("{'properties': {'f': {'type': 'text', 'analyzer': 'nope'}}}"));
        IndexMetadata index = IndexMetadata.create("homes", new UUID(1, 1), IndexSettings.DEFAULT, mapping, List.of(0));

        assertThatThrownBy(() -> IndexSchema.validate(index)).hasMessageContaining("analyzer [nope]");
    }

    @Test
    void aRandomDocumentIsEitherRefusedOrIndexedAndReturnedWhole() throws IOException {
        Random random = new Random(3);
        List<Source> accepted = new ArrayList<>();
        try (InMemoryLuceneIndex shelf = new InMemoryLuceneIndex("""
                {'text': {'type': 'text', 'term_vector': 'with_positions_offsets', 'copy_to': ['keyword', 'copied']},
                 'keyword': {'type': 'keyword', 'ignore_above': 5, 'null_value': 'none', 'doc_values': false},
                 'long': {'type': 'long', 'ignore_malformed': true}, 'float': {'type': 'half_float'},
                 'date': {'type': 'date', 'ignore_malformed': true}, 'ip': {'type': 'ip', 'ignore_malformed': true},
                 'geo': {'type': 'geo_point', 'ignore_malformed': true, 'fields': {'hash': {'type': 'keyword'}}},
                 'suggest': {'type': 'completion', 'fields': {'words': {'type': 'text'}}},
                 'typed': {'type': 'search_as_you_type'}, 'nested': {'type': 'nested'}, 'off': {'enabled': false}}""")) {
            for (int i = 0; i < 4000; i++) {
                byte[] bytes = object(random, 2).replace('\'', '"').getBytes(UTF_8);
                if (random.nextInt(5) == 0) {
                    bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
                }
                Source source = new Source(bytes);
                if (isAccepted(shelf.schema().mapping(), source)) {
                    assertThat(Json.parse(source.toString()).isObject()).isTrue();
                    shelf.add(source);
                    assertThat(DocumentParser.check(shelf.schema().mapping(), MappingOptions.DEFAULT, "7", source))
                            .isFalse();
                    accepted.add(source);
                }
            }

            assertThat(shelf.hits(IndexSchema.scopeFilter(""), Sort.INDEXORDER))
                    .hasSizeBetween(1000, 3500)
                    .extracting(StoredHit::source)
                    .isEqualTo(accepted);
        }
    }

    private static boolean isAccepted(Mapping mapping, Source source) {
        try {
            DocumentParser.check(mapping, MappingOptions.DEFAULT, "7", source);
            return true;
        } catch (TidemarkException refusal) {
            assertThat(refusal.failure().status()).isEqualTo(400);
            return false;
        }
    }

    private static String object(Random random, int depth) {
        return random.ints(random.nextInt(1, 3), 0, KEYS.size())
                .mapToObj(key -> "'" + KEYS.get(key) + "': " + value(random, depth))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String value(Random random, int depth) {
        return switch (depth == 0 ? 2 : random.nextInt(6)) {
            case 0 -> object(random, depth - 1);
            case 1 -> "[" + value(random, depth - 1) + ", " + value(random, depth - 1) + "]";
            default -> VALUES.get(random.nextInt(VALUES.size()));
        };
    }
}
