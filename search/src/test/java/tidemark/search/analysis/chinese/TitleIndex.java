package tidemark.search.analysis.chinese;

import java.io.IOException;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;

/** A small index of titles, searched as {@code match} would. */
final class TitleIndex {
    private static final String FIELD = "title";

    private final List<String> titles;
    private final MatchQueryProvider shape;
    private final IndexSearcher searcher;

    TitleIndex(Analyzer indexing, Analyzer searching, List<String> titles) throws IOException {
        this.titles = titles;
        this.shape = (MatchQueryProvider) searching;
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig(indexing))) {
            for (String title : titles) {
                writer.addDocument(List.of(new TextField(FIELD, title, Field.Store.NO)));
            }
            searcher = new IndexSearcher(DirectoryReader.open(writer));
        }
    }

    static TitleIndex chinese(String... titles) throws IOException {
        return new TitleIndex(ChineseAnalyzers.indexing(), ChineseAnalyzers.searching(), List.of(titles));
    }

    static TitleIndex pinyin(String... titles) throws IOException {
        return new TitleIndex(PinyinAnalyzers.indexing(), PinyinAnalyzers.searching(), List.of(titles));
    }

    List<String> matching(String text) throws IOException {
        return matching(text, parts -> 1);
    }

    List<String> matchingAll(String text) throws IOException {
        return matching(text, parts -> parts);
    }

    private List<String> matching(String text, IntUnaryOperator required) throws IOException {
        Query query = shape.match(FIELD, text, required, TermQuery::new).orElseThrow();
        return Stream.of(searcher.search(query, titles.size()).scoreDocs)
                .map(hit -> titles.get(hit.doc))
                .toList();
    }
}
