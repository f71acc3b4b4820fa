package tidemark.indexer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes as a shard does that is searched after every few changes. */
class SmallSegmentsTest {
    @TempDir
    Path folder;

    @Test
    void frequentReopensKeepFewSegmentsInOrderAndOffTheDiskUntilACommit() throws IOException {
        Random random = new Random(3);
        List<String> expected = new ArrayList<>();
        try (SmallFileDirectory directory = new SmallFileDirectory(FSDirectory.open(folder), () -> true);
                IndexWriter writer = writerOn(directory)) {
            for (int reopens = 0; reopens < 300; reopens++) {
                for (int i = random.nextInt(1, 4); i > 0; i--) {
                    expected.add("document " + expected.size());
                    writer.addDocument(List.of(new StoredField("text", expected.getLast())));
                }
                try (DirectoryReader reader = DirectoryReader.open(writer)) {
                    assertThat(reader.leaves()).hasSizeLessThan(12);
                }
            }
            assertThat(folder.toFile().list()).containsExactly(IndexWriter.WRITE_LOCK_NAME);

            writer.commit();

            assertThat(directory.bytesInMemory()).isBetween(1L, SegmentStatistics.sizeOf(directory));
        }
        assertThat(storedTexts()).isEqualTo(expected);
    }

    @Test
    void aFileThatOutgrowsMemoryMovesToTheDiskWhole() throws IOException {
        Random random = new Random(4);
        List<String> expected = Stream.generate(() -> new BigInteger(4_000, random).toString(36))
                .limit(1_500)
                .toList();
        try (SmallFileDirectory directory = new SmallFileDirectory(FSDirectory.open(folder), () -> true);
                IndexWriter writer = writerOn(directory)) {
            for (String text : expected) {
                writer.addDocument(List.of(new StoredField("text", text)));
            }
            assertThat(directory.bytesInMemory()).isLessThan(100_000);

            writer.commit();
        }
        assertThat(storedTexts()).isEqualTo(expected);
    }

    private static IndexWriter writerOn(Directory directory) throws IOException {
        return new IndexWriter(
                directory,
                new IndexWriterConfig()
                        .setMergePolicy(new SmallSegmentMergePolicy())
                        .setMergeScheduler(new SerialMergeScheduler())
                        .setMaxFullFlushMergeWaitMillis(0)
                        .setCommitOnClose(false));
    }

    private List<String> storedTexts() throws IOException {
        try (Directory disk = FSDirectory.open(folder);
                DirectoryReader reader = DirectoryReader.open(disk)) {
            List<String> texts = new ArrayList<>();
            StoredFields stored = reader.storedFields();
            for (int doc = 0; doc < reader.maxDoc(); doc++) {
                texts.add(stored.document(doc).get("text"));
            }
            return texts;
        }
    }
}
