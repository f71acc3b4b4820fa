package tidemark.search.shard;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.BytesRef;
import org.junit.jupiter.api.Test;

class TermsViewTest {
    @Test
    void theLiveViewHasJustTheTermsOfLiveDocumentsWithTheirStoredCounts() throws IOException {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            Set<String> live = new TreeSet<>();
            try (IndexWriter writer = new IndexWriter(
                    new ByteBuffersDirectory(), new IndexWriterConfig().setMergePolicy(NoMergePolicy.INSTANCE))) {
                for (int i = 0; i < 60; i++) {
                    String word = "w" + random.nextInt(1 + i);
                    boolean stays = random.nextInt(30) >= seed || i == 0;
                    Document document = new Document();
                    document.add(new StringField("word", word, Field.Store.NO));
                    document.add(new StringField("stays", String.valueOf(stays), Field.Store.NO));
                    writer.addDocument(document);
                    if (stays) {
                        live.add(word);
                    }
                }
                writer.deleteDocuments(new Term("stays", "false"));
                try (DirectoryReader reader = DirectoryReader.open(writer)) {
                    assertThat(countsIn(TermsView.LIVE.ofAll(reader)))
                            .as("seed %d", seed)
                            .isEqualTo(Maps.filterKeys(countsIn(reader), live::contains));
                }
            }
        }
    }

    private static Map<String, Integer> countsIn(IndexReader reader) throws IOException {
        Map<String, Integer> counts = new TreeMap<>();
        TermsEnum terms = MultiTerms.getTerms(reader, "word").iterator();
        for (BytesRef term = terms.next(); term != null; term = terms.next()) {
            counts.put(term.utf8ToString(), terms.docFreq());
        }
        return counts;
    }
}
