package tidemark.search.aggregation.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.document.SortedSetDocValuesField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GlobalOrdinalsTest {
    private static final ArrayAllocator MEMORY = new ArrayAllocator(bytes -> {});

    private final Random random = new Random(16);
    private final List<IndexReader> segments = new ArrayList<>();

    @AfterEach
    void close() throws IOException {
        IOUtils.close(segments);
    }

    /** The smallest cache holds nothing, and the next one has no room for plain arrays. */
    @ParameterizedTest
    @ValueSource(longs = {0, 8_000, 1 << 24})
    void ordinalsFollowTheOrderOfTermsWhileSegmentsComeAndGo(long cacheBytes) throws IOException {
        GlobalOrdinals ordinals = new GlobalOrdinals(cacheBytes);
        for (int round = 0; round < 40; round++) {
            Collections.shuffle(segments, random);
            assertNumbersEveryTerm(ordinals, reader());
            if (segments.size() > 6) {
                segments.removeLast().close();
            }
            segments.add(segment(round % 4 == 2 ? 200 : 1 + random.nextInt(20), round % 7 == 3 ? "other" : "tag"));
        }
        IOUtils.close(segments);

        assertThat(ordinals.cachedEntries()).isZero();
    }

    @Test
    void entriesForMoreSegmentsReplaceTheEarlierOnes() throws IOException {
        GlobalOrdinals ordinals = new GlobalOrdinals(1 << 24);
        for (int i = 0; i < 3; i++) {
            segments.add(segment(200, "tag"));
            assertNumbersEveryTerm(ordinals, reader());
        }

        assertThat(ordinals.cachedEntries()).as("the ordinals and their hashes").isEqualTo(2);
    }

    @Test
    void aSearchStopsWaitingForAnothersBuildAtItsDeadline() throws IOException {
        GlobalOrdinals ordinals = new GlobalOrdinals(1 << 24);
        segments.add(segment(200, "tag"));
        IndexReader reader = reader();
        ArrayAllocator late = new ArrayAllocator(bytes -> {}, () -> {
            throw new IllegalStateException("deadline");
        });
        try (ExecutorService other = Executors.newSingleThreadExecutor()) {
            ordinals.of(
                    reader,
                    "tag",
                    leaf -> {
                        assertThat(other.submit(() -> ordinals.of(reader, "tag", GlobalOrdinalsTest::tags, late)))
                                .failsWithin(Duration.ofSeconds(30))
                                .withThrowableThat()
                                .withMessageContaining("deadline");
                        return tags(leaf);
                    },
                    MEMORY);
        }
    }

    @Test
    void aReopenReadsOnlyTheNewSegment() throws IOException {
        GlobalOrdinals ordinals = new GlobalOrdinals(1 << 24);
        segments.addAll(List.of(segment(500, "tag"), segment(400, "tag"), segment(5, "tag")));
        assertThat(segmentsOpened(ordinals)).containsExactlyInAnyOrder(500, 400, 5);

        Collections.reverse(segments);
        assertThat(segmentsOpened(ordinals)).isEmpty();

        segments.add(1, segment(3, "other"));
        assertThat(segmentsOpened(ordinals)).containsExactly(3);
    }

    @Test
    void concurrentSearchesBuildOneMap() throws Exception {
        GlobalOrdinals ordinals = new GlobalOrdinals(1 << 24);
        segments.addAll(List.of(segment(2000, "tag"), segment(2000, "tag")));
        IndexReader reader = reader();
        int searches = 4;
        AtomicInteger started = new AtomicInteger();
        AtomicInteger opened = new AtomicInteger();
        Callable<ShardTerms> search = () -> {
            started.incrementAndGet();
            return ordinals.of(
                    reader,
                    "tag",
                    leaf -> {
                        opened.incrementAndGet();
                        while (started.get() < searches) {
                            Thread.onSpinWait();
                        }
                        return tags(leaf);
                    },
                    MEMORY);
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(searches)) {
            for (Future<ShardTerms> terms : threads.invokeAll(Collections.nCopies(searches, search))) {
                assertThat(terms.get().size()).isPositive();
            }
        }

        assertThat(opened).hasValue(segments.size());
    }

    /** Returns the sizes of the segments whose doc values a search has to open. */
    private Set<Integer> segmentsOpened(GlobalOrdinals ordinals) throws IOException {
        Set<Integer> opened = new HashSet<>();
        ordinals.of(
                reader(),
                "tag",
                leaf -> {
                    opened.add(leaf.reader().maxDoc());
                    return tags(leaf);
                },
                MEMORY);
        return opened;
    }

    private void assertNumbersEveryTerm(GlobalOrdinals ordinals, IndexReader reader) throws IOException {
        ShardTerms terms = ordinals.of(reader, "tag", GlobalOrdinalsTest::tags, MEMORY);
        Set<BytesRef> distinct = new TreeSet<>();
        for (LeafReaderContext leaf : reader.leaves()) {
            SortedSetDocValues values = tags(leaf);
            SegmentMapping mapping = terms.mapping(leaf);
            for (int ord = 0; ord < values.getValueCount(); ord++) {
                BytesRef term = BytesRef.deepCopyOf(values.lookupOrd(ord));
                long[] batch = {ord};
                mapping.translate(batch, 1);
                distinct.add(term);
                assertThat(terms.term(mapping.globalOrd(ord))).isEqualTo(term);
                assertThat(batch[0]).isEqualTo(mapping.globalOrd(ord));
                assertThat(terms.hash(mapping.globalOrd(ord))).isEqualTo(TermHashes.of(term));
            }
        }
        List<BytesRef> expected = List.copyOf(distinct);
        assertThat(terms.size()).isEqualTo(expected.size());
        for (int ord = 0; ord < expected.size(); ord++) {
            BytesRef any = term();
            assertThat(terms.term(ord)).isEqualTo(expected.get(ord));
            assertThat(terms.find(any)).isEqualTo(Collections.binarySearch(expected, any));
        }
    }

    private IndexReader reader() throws IOException {
        return new MultiReader(segments.toArray(IndexReader[]::new), true);
    }

    private IndexReader segment(int documents, String field) throws IOException {
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig())) {
            for (int i = 0; i < documents; i++) {
                writer.addDocument(List.of(new SortedSetDocValuesField(field, term())));
            }
            return DirectoryReader.open(writer);
        }
    }

    private BytesRef term() {
        return new BytesRef(String.valueOf(random.nextInt(random.nextBoolean() ? 30 : 2000)));
    }

    private static SortedSetDocValues tags(LeafReaderContext leaf) throws IOException {
        return DocValues.getSortedSet(leaf.reader(), "tag");
    }
}
