package tidemark.search.request;

import java.util.Optional;
import tidemark.core.json.JsonCursor;

/** One of several disjoint parts of a scroll, which together hold every hit. */
public record ScrollSlice(int number, int count) {
    public static final ScrollSlice WHOLE = new ScrollSlice(0, 1);

    static ScrollSlice parse(JsonCursor slice) {
        slice.allowing("id", "max", "field");
        if (!slice.string("field", "_id").equals("_id")) {
            throw slice.error("[slice] supports no [field] but [_id]");
        }
        int number = slice.required("id").integer();
        int count = slice.required("max").integer();
        if (count <= 1 || number < 0 || number >= count) {
            throw slice.error("[slice] max must be greater than 1 and than id, and id must not be negative");
        }
        return new ScrollSlice(number, count);
    }

    /**
     * Returns the part of a shard that this slice covers, if any. Slices get whole shards where possible, because that
     * needs no filter.
     */
    public Optional<ScrollSlice> partOf(int shard, int shards) {
        if (count <= shards) {
            return shard % count == number ? Optional.of(WHOLE) : Optional.empty();
        }
        int slicesHere = Math.ceilDiv(count - shard, shards);
        return number % shards == shard ? Optional.of(new ScrollSlice(number / shards, slicesHere)) : Optional.empty();
    }
}
