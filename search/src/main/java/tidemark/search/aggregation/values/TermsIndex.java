package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import tidemark.search.aggregation.tree.SegmentMapping;
import tidemark.search.field.BytesField;
import tidemark.search.field.KeywordField;

/** Answers from a segment's dictionaries of terms: that of the doc values, and for a keyword, that of the postings. */
record TermsIndex(BytesField field, TermCoding coding) implements ColumnIndex {
    /** Reading a term's document frequency takes as long as this many doc values. */
    private static final int DOC_VALUES_PER_TERM = 12;

    @Override
    public boolean count(LeafReaderContext leaf, LongUnaryOperator rounding, Counts counts) throws IOException {
        if (!(field instanceof KeywordField) || !DeletedDocs.areFew(leaf.reader())) {
            return false;
        }
        // The search's reader would stop at its timeout, before the deleted documents were subtracted.
        Terms terms = FilterLeafReader.unwrap(leaf.reader()).terms(field.luceneName());
        if (terms == null
                || terms.size() > leaf.reader().maxDoc() / DOC_VALUES_PER_TERM
                || terms.size() != field.ordinals(leaf.reader()).getValueCount()) {
            return false;
        }
        SegmentMapping mapping = coding.mapping(leaf);
        TermsEnum each = terms.iterator();
        for (int ord = 0; each.next() != null; ord++) {
            counts.add(rounding.applyAsLong(mapping.globalOrd(ord)), each.docFreq());
        }
        DeletedDocs.subtract(leaf.reader(), coding.reader(leaf), rounding, counts);
        return true;
    }

    @Override
    public boolean forEachCode(LeafReaderContext leaf, LongConsumer visitor) throws IOException {
        if (leaf.reader().hasDeletions()) {
            return false;
        }
        SegmentMapping mapping = coding.mapping(leaf);
        long terms = field.ordinals(leaf.reader()).getValueCount();
        for (int ord = 0; ord < terms; ord++) {
            visitor.accept(mapping.globalOrd(ord));
        }
        return true;
    }
}
