package tidemark.indexer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.LongField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.util.NumericUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.mapping.Mapping;
import tidemark.core.write.Revision;
import tidemark.core.write.StoredDocument;
import tidemark.search.field.IndexSchemas;

/** A shard that lacks something which the changelog has refuses to open, and so is rebuilt. */
class IncompleteShardTest {
    private static final IndexMetadata WIDENED = IndexMetadata.create(
                    "homes", new UUID(0, 1), IndexSettings.parse(Json.object()), Mapping.EMPTY, List.of(0))
            .withFieldsOf(number("1"))
            .withFieldsOf(number("0.5"));

    @TempDir
    Path folder;

    private long offset;

    @Test
    void aLargeNumberThatAnEarlierVersionRoundedCausesARebuild() throws IOException {
        try (IndexGenerations index = new IndexGenerations(folder, new IndexSchemas(), WIDENED)) {
            LuceneShard shard = index.current().findOrCreate(0);
            put(shard, "exact", "1152921504606846977");
            shard.commit();
        }
        try (IndexGenerations index = new IndexGenerations(folder, new IndexSchemas(), WIDENED)) {
            index.open(List.of(0));
            LuceneShard shard = index.current().findOrCreate(0);
            shard.writer()
                    .addDocument(List.of(
                            new LongField("n..double", NumericUtils.doubleToSortableLong(0x1p60), Field.Store.NO)));
            shard.commit();
        }
        assertRefusesToOpen("rounded");
    }

    @Test
    void atLucenesLimitDeletedDocumentsMakeRoomAndThenOnlyTheShardFails() throws Exception {
        limitLucene(10);
        try (IndexGenerations index = new IndexGenerations(folder, new IndexSchemas(), WIDENED)) {
            LuceneShard shard = index.current().findOrCreate(0);
            for (int i = 0; i < 30; i++) {
                put(shard, "id" + i % 3, "1");
            }
            assertThat(shard.hasOverflowed()).isFalse();

            for (int i = 0; i < 30; i++) {
                put(shard, "id" + i, "1");
            }
            assertThat(shard.hasOverflowed()).isTrue();
            shard.commit();
        } finally {
            limitLucene(IndexWriter.MAX_DOCS);
        }
        assertRefusesToOpen("Lucene's limit");
    }

    private void assertRefusesToOpen(String reason) throws IOException {
        try (IndexGenerations index = new IndexGenerations(folder, new IndexSchemas(), WIDENED)) {
            assertThatThrownBy(() -> index.open(List.of(0))).hasMessageContaining(reason);
        }
    }

    private void put(LuceneShard shard, String id, String n) throws IOException {
        offset++;
        shard.apply(
                new LuceneShard.ChangePosition(offset, offset),
                id,
                new StoredDocument(new Revision(1, offset, 1), null, number(n)));
    }

    private static Source number(String n) {
        return new Source(("{\"n\": " + n + "}").getBytes(UTF_8));
    }

    /** Lucene keeps this setter for its own tests. */
    private static void limitLucene(int documents) throws ReflectiveOperationException {
        Method setter = IndexWriter.class.getDeclaredMethod("setMaxDocs", int.class);
        setter.setAccessible(true);
        setter.invoke(null, documents);
    }
}
