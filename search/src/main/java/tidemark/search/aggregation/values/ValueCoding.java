package tidemark.search.aggregation.values;

import java.io.IOException;
import tidemark.search.sort.SortValue;

/** How the codes of one shard stand for values. */
public interface ValueCoding {

    /** Fastest when codes are asked for in ascending order. */
    SortValue key(long code) throws IOException;

    /** The lowest code whose value is at or above the given one. */
    Position locate(SortValue key) throws IOException;

    /** Codes from 0 up to this are likely enough to be worth a table of their own. */
    int denseCodes();

    /** A code, and whether it stands for the very value that was sought. */
    record Position(long code, boolean exact) {}
}
