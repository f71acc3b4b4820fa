package tidemark.search.field;

import org.jspecify.annotations.Nullable;

/** The bounds of a range as the request wrote them. A null bound is open. */
public record RangeBounds(
        @Nullable String lower,
        boolean includeLower,
        @Nullable String upper,
        boolean includeUpper) {}
