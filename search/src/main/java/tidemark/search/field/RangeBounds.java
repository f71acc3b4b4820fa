package tidemark.search.field;

import org.jspecify.annotations.Nullable;

/** A range as a request spelled it. A null end is open. */
public record RangeBounds(
        @Nullable String lower,
        boolean includeLower,
        @Nullable String upper,
        boolean includeUpper) {}
