package tidemark.search.aggregation.values;

import java.io.IOException;
import tidemark.search.sort.SortValue;

/**
 * Extends a shard's term coding with a {@code missing} term that no document has. The codes at and after its position
 * move up by one.
 */
record MissingTermCoding(ValueCoding terms, SortValue added, long place) implements ValueCoding {

    long moved(long code) {
        return code < place ? code : code + 1;
    }

    @Override
    public SortValue key(long code) throws IOException {
        return code == place ? added : terms.key(code < place ? code : code - 1);
    }

    @Override
    public long hash(long code) throws IOException {
        return code == place ? BucketKeys.hash(added) : terms.hash(code < place ? code : code - 1);
    }

    @Override
    public Position locate(SortValue key) throws IOException {
        int order = BucketKeys.ORDER.compare(key, added);
        Position found = terms.locate(key);
        return new Position(found.code() + (order > 0 ? 1 : 0), found.exact() || order == 0);
    }

    @Override
    public boolean isOrdinal() {
        return terms.isOrdinal();
    }

    @Override
    public int denseCodes() {
        return terms.denseCodes() + 1;
    }
}
