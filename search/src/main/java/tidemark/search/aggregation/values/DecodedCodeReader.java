package tidemark.search.aggregation.values;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.IOSupplier;
import tidemark.search.aggregation.tree.DecodedColumn;
import tidemark.search.aggregation.tree.DecodedColumns;
import tidemark.search.aggregation.tree.DocBatch;

/** Reads the codes of a {@link DecodedColumn}. */
final class DecodedCodeReader extends SingleCodeReader {
    private final DecodedColumn column;

    private DecodedCodeReader(DecodedColumn column) {
        super(column.groups() == 0 ? null : column);
        this.column = column;
    }

    /** Opens the decoded form of a field's codes if the node has or now builds it, and otherwise its doc values. */
    static CodeReader open(
            DecodedColumns.Lease columns, Object name, LeafReaderContext leaf, IOSupplier<CodeReader> docValues)
            throws IOException {
        CodeReader stored = docValues.get();
        if (!(stored instanceof SingleCodeReader single) || !columns.suits(leaf)) {
            return stored;
        }
        DecodedColumn column = columns.get(name, leaf);
        if (column != null) {
            return new DecodedCodeReader(column);
        }
        DecodedColumns.Usage usage = columns.usage(name, leaf);
        if (usage == null) {
            return stored;
        }
        column = columns.decodeIfDue(name, leaf, usage, docValues);
        return column == null ? single.reportingTo(usage::add) : new DecodedCodeReader(column);
    }

    @Override
    public int read(int doc) {
        codes[0] = column.code(doc);
        return column.hasCode(doc) ? 1 : 0;
    }

    @Override
    public int readAll(DocBatch batch) {
        int count = batch.size();
        long[] read = ArrayUtil.growNoCopy(codes, count);
        codes = read;
        column.codes(batch, read);
        if (column.isDense()) {
            return count;
        }
        int[] present = ownPositions(count);
        int found = 0;
        for (int i = 0; i < count; i++) {
            read[found] = read[i];
            present[found] = i;
            found += column.hasCode(batch.doc(i)) ? 1 : 0;
        }
        return found;
    }
}
