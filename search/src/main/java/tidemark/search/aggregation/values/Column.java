package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.IOFunction;
import tidemark.core.error.ErrorType;
import tidemark.search.sort.SortValue;

/** The values of every document of one shard, as codes. */
public record Column(Coding coding, ValueFormat format, IOFunction<LeafReaderContext, CodeReader> readers) {

    public CodeReader reader(LeafReaderContext leaf) throws IOException {
        return readers.apply(leaf);
    }

    /** For a column that was opened as numbers. */
    public NumberCoding numbers() {
        return (NumberCoding) coding;
    }

    /** Changes each code in a way that must keep their order. */
    public Column map(Coding mapped, LongUnaryOperator change) {
        return new Column(mapped, format, leaf -> reader(leaf).map(change));
    }

    /** Gives a value to the documents that have none. */
    Column orElse(SortValue fallback) throws IOException {
        if (fallback instanceof SortValue.Real(double number) && !Double.isFinite(number)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[missing] must be a finite number, but is [" + number + "]");
        }
        Coding.Position position = coding.locate(fallback);
        if (position.exact()) {
            return new Column(coding, format, leaf -> reader(leaf).orElse(position.code()));
        }
        if (coding instanceof NumberCoding whole) {
            return map(NumberCoding.REAL, code -> NumberCoding.codeOf(whole.asDouble(code)))
                    .orElse(fallback);
        }
        AddedTerm extended = new AddedTerm(coding, fallback, position.code());
        return map(extended, extended::moved).orElse(fallback);
    }

    public Column filter(CodeReader.CodeTest test) {
        return new Column(coding, format, leaf -> reader(leaf).filter(test));
    }
}
