package tidemark.search.field;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.DelegatingAnalyzerWrapper;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.Sort;
import org.apache.lucene.store.ByteBuffersDirectory;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.mapping.DocumentParser;
import tidemark.core.mapping.Mapping;
import tidemark.core.mapping.MappingOptions;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;

/** A Lucene index in memory, written as the indexer writes one. JSON is given with single quotes. */
final class InMemoryLuceneIndex implements AutoCloseable {
    static final DateOptions DATES = DateOptions.at(Instant.parse("2024-05-17T12:00:00Z"));

    private final IndexSchemas schemas = new IndexSchemas();
    private final IndexWriter writer;
    private IndexMetadata metadata;
    private DirectoryReader reader;
    private int written;

    InMemoryLuceneIndex(String properties) throws IOException {
        this("{}", properties);
    }

    InMemoryLuceneIndex(String settings, String properties) throws IOException {
        Mapping mapping = Mapping.parse(json("{'properties': " + properties + "}"));
        metadata =
                IndexMetadata.create("homes", new UUID(1, 1), IndexSettings.parse(json(settings)), mapping, List.of(0));
        Analyzer byField = new DelegatingAnalyzerWrapper(Analyzer.PER_FIELD_REUSE_STRATEGY) {
            @Override
            protected Analyzer getWrappedAnalyzer(String field) {
                return schema().indexAnalyzer(field);
            }
        };
        writer = new IndexWriter(
                new ByteBuffersDirectory(), new IndexWriterConfig(byField).setCodec(IndexSchema.codec()));
        reader = DirectoryReader.open(writer);
    }

    static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    IndexSchema schema() {
        return schemas.of(metadata);
    }

    SearchField field(String name) {
        return schema().field(name).orElseThrow();
    }

    /** Adds documents, whose ids count from 0. */
    void add(String... documents) throws IOException {
        for (String document : documents) {
            add(Source.of(document.replace('\'', '"')));
        }
    }

    void add(Source source) throws IOException {
        metadata =
                metadata.withMapping(DocumentParser.withFieldsOf(metadata.mapping(), MappingOptions.DEFAULT, source));
        String id = Integer.toString(written);
        StoredDocument stored = new StoredDocument(new Revision(1, written++, 1), null, source);
        writer.updateDocuments(IndexSchema.idTerm(id), schema().documents(id, stored));
    }

    DirectoryReader reader() throws IOException {
        DirectoryReader newer = DirectoryReader.openIfChanged(reader);
        if (newer != null) {
            reader.close();
            reader = newer;
        }
        return reader;
    }

    List<StoredHit> hits(Query query, Sort sort) throws IOException {
        IndexSearcher searcher = new IndexSearcher(reader());
        List<StoredHit> hits = new ArrayList<>();
        for (ScoreDoc hit : searcher.search(query, 10_000, sort).scoreDocs) {
            hits.add(StoredHit.read(searcher.storedFields(), hit.doc));
        }
        return hits;
    }

    List<Integer> ids(Query query) throws IOException {
        return idsOf(hits(query, Sort.INDEXORDER));
    }

    List<Integer> term(String field, String value) throws IOException {
        return ids(field(field).termQuery(value, DATES));
    }

    List<Integer> sortedBy(String field) throws IOException {
        return idsOf(hits(IndexSchema.scopeFilter(""), new Sort(field(field).sortField(false, false, true))));
    }

    @Override
    public void close() throws IOException {
        reader.close();
        writer.close();
    }

    private static List<Integer> idsOf(List<StoredHit> hits) {
        return hits.stream().map(hit -> Integer.valueOf(hit.id())).toList();
    }
}
