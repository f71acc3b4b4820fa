package tidemark.search.query.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.BoostAttribute;
import org.apache.lucene.search.FuzzyTermsEnum;
import org.apache.lucene.search.MultiTermQuery;
import org.apache.lucene.util.BytesRef;

/**
 * Finds the terms of an index that best match a pattern, breaking ties by term order. Lucene's own rewrites report
 * every negative similarity as zero, which would make the choices of several shards impossible to merge.
 */
public final class TopTermsFinder {
    private static final Comparator<Found> WORST_FIRST =
            Comparator.comparingDouble(Found::similarity).thenComparing(Found::term, Comparator.reverseOrder());

    private TopTermsFinder() {}

    public record Found(BytesRef term, float similarity) {}

    /** Returns at most {@code limit} terms, in term order. */
    public static List<Found> of(MultiTermQuery pattern, int limit, IndexReader reader) {
        try {
            Terms terms = MultiTerms.getTerms(reader, pattern.getField());
            return terms == null ? List.of() : best(pattern, terms, limit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Found> best(MultiTermQuery pattern, Terms terms, int limit) throws IOException {
        TermsEnum fitting = pattern.getTermsEnum(terms);
        BoostAttribute similarity = fitting.attributes().addAttribute(BoostAttribute.class);
        PriorityQueue<Found> best = new PriorityQueue<>(WORST_FIRST);
        for (BytesRef term = fitting.next(); term != null; term = fitting.next()) {
            if (best.size() < limit) {
                best.add(new Found(BytesRef.deepCopyOf(term), similarity.getBoost()));
            } else if (!(fitting instanceof FuzzyTermsEnum)) {
                break;
            } else if (similarity.getBoost() > best.element().similarity()) {
                best.remove();
                best.add(new Found(BytesRef.deepCopyOf(term), similarity.getBoost()));
            }
        }
        return best.stream().sorted(Comparator.comparing(Found::term)).toList();
    }
}
