package tidemark.search.request;

import tidemark.core.json.JsonCursor;

/** One of several disjoint parts of a scroll, which together hold every hit. */
public record Slice(int number, int count) {

    static Slice parse(JsonCursor slice) {
        slice.allowing("id", "max", "field");
        if (!slice.string("field", "_id").equals("_id")) {
            throw slice.error("[slice] supports no [field] but [_id]");
        }
        int number = slice.required("id").integer();
        int count = slice.required("max").integer();
        if (count <= 1 || number < 0 || number >= count) {
            throw slice.error("[slice] max must be greater than 1 and than id, and id must not be negative");
        }
        return new Slice(number, count);
    }
}
