package tidemark.search.aggregation.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.IOSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecodedColumnsTest {
    private static final int DOCUMENTS = 2000;

    private static DirectoryReader reader;
    private static LeafReaderContext segment;

    /** Gives every third document no code, and the others their number modulo {@code distinct}. */
    private static final class Remainders implements DecodedColumn.Source {
        private final int distinct;
        private int doc;

        Remainders(int distinct) {
            this.distinct = distinct;
        }

        @Override
        public int read(int next) {
            doc = next;
            return doc % 3 == 1 ? 0 : 1;
        }

        @Override
        public long code(int position) {
            return doc % distinct;
        }
    }

    @BeforeAll
    static void index() throws IOException {
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig())) {
            for (int doc = 0; doc < DOCUMENTS; doc++) {
                writer.addDocument(List.of());
            }
            reader = DirectoryReader.open(writer);
            segment = reader.leaves().getFirst();
        }
    }

    @AfterAll
    static void close() throws IOException {
        reader.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {7, DOCUMENTS})
    void aColumnIsDecodedOnceItHasBeenReadOftenEnough(int distinct) throws IOException {
        DecodedColumns.Lease columns = new DecodedColumns(1 << 20).lease();
        DecodedColumns.Usage usage = columns.usage("n", segment);
        usage.add(DOCUMENTS);
        assertThat(columns.decodeIfDue("n", segment, usage, () -> new Remainders(distinct)))
                .isNull();

        usage.add(3 * DOCUMENTS);
        DecodedColumn column = columns.decodeIfDue("n", segment, usage, () -> new Remainders(distinct));

        assertThat(columns.get("n", segment)).isSameAs(column);
        assertThat(column.groups()).isEqualTo(distinct == 7 ? 8 : 0);
        for (int doc = 0; doc < DOCUMENTS; doc++) {
            assertThat(column.hasCode(doc)).isEqualTo(doc % 3 != 1);
            assertThat(column.code(doc)).isEqualTo(doc % 3 == 1 ? 0 : doc % distinct);
        }
    }

    @Test
    void aColumnThatIsTooLargeIsNotTriedAgainByTheNextSearch() throws IOException {
        DecodedColumns.Lease columns = new DecodedColumns(16 * DOCUMENTS).lease();
        DecodedColumns.Usage usage = columns.usage("n", segment);
        usage.add(4 * DOCUMENTS);
        assertThat(columns.decodeIfDue("n", segment, usage, () -> new Remainders(DOCUMENTS)))
                .isNull();

        usage.add(DOCUMENTS);

        assertThat(columns.decodeIfDue("n", segment, usage, () -> new Remainders(7)))
                .isNull();
    }

    @Test
    void whileOneDecodeTakesTheAllowanceOthersArePutOff() throws IOException {
        DecodedColumns columns = new DecodedColumns(64 * DOCUMENTS);
        try (DecodedColumns.Lease first = columns.lease()) {
            assertThat(decode(first, "a", () -> {
                        assertThat(decode(columns.lease(), "b", () -> new Remainders(7)))
                                .isNull();
                        return new Remainders(7);
                    }))
                    .isNotNull();
        }

        DecodedColumns.Lease next = columns.lease();
        assertThat(next.decodeIfDue("b", segment, next.usage("b", segment), () -> new Remainders(7)))
                .isNotNull();
    }

    @Test
    void aSearchOfManyFieldsHoldsNoMoreThanTheAllowanceAndThenGivesItBack() throws IOException {
        int cacheBytes = 1 << 20;
        DecodedColumns columns = new DecodedColumns(cacheBytes);
        long held = 0;
        try (DecodedColumns.Lease search = columns.lease()) {
            for (int field = 0; field < 100; field++) {
                DecodedColumn column = decode(search, "f" + field, () -> new Remainders(DOCUMENTS));
                held += column == null ? 0 : column.ramBytesUsed();
            }
        }

        assertThat(held).isBetween(cacheBytes / 4L, cacheBytes / 2L);
        assertThat(decode(columns.lease(), "f99", () -> new Remainders(DOCUMENTS)))
                .isNotNull();
    }

    @Test
    void aDecodeThatFailsGivesTheAllowanceBack() throws IOException {
        DecodedColumns.Lease search = new DecodedColumns(64 * DOCUMENTS).lease();

        assertThatThrownBy(() -> decode(search, "a", () -> {
                    throw new IOException("unreadable");
                }))
                .hasMessage("unreadable");

        assertThat(decode(search, "b", () -> new Remainders(7))).isNotNull();
    }

    private static DecodedColumn decode(DecodedColumns.Lease search, String name, IOSupplier<Remainders> source)
            throws IOException {
        DecodedColumns.Usage usage = search.usage(name, segment);
        usage.add(4 * DOCUMENTS);
        return search.decodeIfDue(name, segment, usage, source);
    }
}
