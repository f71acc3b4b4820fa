package tidemark.search.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.DelegatingAnalyzerWrapper;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.core.mapping.DocumentParser;
import tidemark.core.mapping.FieldMapping;
import tidemark.core.mapping.Mapping;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.IndexSchemas;
import tidemark.search.field.StoredHit;
import tidemark.search.query.lucene.CompoundQueries;

/** A shard in memory whose documents are numbered from 0. JSON may be written with single quotes. */
public final class OneShard {
    private static final Instant NOW = Instant.parse("2024-05-17T12:00:00Z");

    private final IndexSchema schema;
    private final IndexSearcher searcher;
    private final List<Source> sources;

    public OneShard(String properties, String... documents) {
        this("{}", properties, List.of(documents));
    }

    public OneShard(String settings, String properties, List<String> documents) {
        Mapping mapping =
                Mapping.parse(json("{'properties': " + properties + "}").node());
        IndexSettings parsed = IndexSettings.parse(json(settings).node());
        schema = new IndexSchemas().of(IndexMetadata.create("homes", new UUID(0, 1), parsed, mapping, List.of(0)));
        sources = documents.stream()
                .map(text -> Source.of(text.replace('\'', '"')))
                .toList();
        Directory directory = new ByteBuffersDirectory();
        Analyzer byField = new DelegatingAnalyzerWrapper(Analyzer.PER_FIELD_REUSE_STRATEGY) {
            @Override
            protected Analyzer getWrappedAnalyzer(String field) {
                return schema.indexAnalyzer(field);
            }
        };
        try (IndexWriter writer =
                new IndexWriter(directory, new IndexWriterConfig(byField).setCodec(IndexSchema.codec()))) {
            for (int id = 0; id < sources.size(); id++) {
                StoredDocument stored = new StoredDocument(new Revision(1, id, 1), null, sources.get(id));
                writer.addDocuments(schema.documents(String.valueOf(id), stored));
            }
            searcher = new IndexSearcher(DirectoryReader.open(writer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonCursor json(String text) {
        return JsonCursor.of(Json.parse(text.replace('\'', '"')), "query", ErrorType.PARSING);
    }

    public QueryContext context() {
        return context(TermExpansions.NONE);
    }

    QueryContext context(TermExpansions agreed) {
        return new QueryContext(schema, searcher, NOW, agreed);
    }

    /** The values that a document gives each field. */
    public Function<FieldMapping, List<String>> values(int id) {
        return field -> DocumentParser.values(
                        schema.mapping(), schema.metadata().settings().mappingOptions(), sources.get(id), field::equals)
                .getOrDefault(field, List.of())
                .stream()
                .map(String::valueOf)
                .toList();
    }

    /** The numbers of the matching documents, best first. */
    List<Integer> find(String query) {
        return List.copyOf(scores(query).keySet());
    }

    Map<Integer, Float> scores(String query) {
        return scores(query, context());
    }

    /** Returns the score of each match, and checks it against its explanation. */
    Map<Integer, Float> scores(String text, QueryContext context) {
        Query query = CompoundQueries.filtered(
                QueryDslParser.parse(json(text)).toQuery(context), IndexSchema.scopeFilter(""));
        Map<Integer, Float> scores = new LinkedHashMap<>();
        try {
            for (ScoreDoc hit : searcher.search(query, 1000).scoreDocs) {
                scores.put(
                        Integer.valueOf(
                                StoredHit.read(searcher.storedFields(), hit.doc).id()),
                        hit.score);
                assertThat(searcher.explain(query, hit.doc).getValue().floatValue())
                        .isCloseTo(hit.score, within(1e-4f));
            }
            assertThat(searcher.count(query)).isEqualTo(scores.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return scores;
    }

    /** The reason for which a query is refused as a bad request. */
    String refusal(String query) {
        TidemarkException refusal = catchThrowableOfType(TidemarkException.class, () -> find(query));
        assertThat(refusal).as("the refusal of %.200s", query).isNotNull();
        assertThat(refusal.failure().status()).isEqualTo(400);
        return refusal.failure().reason();
    }
}
