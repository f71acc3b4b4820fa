package tidemark.cluster.search;

import org.jspecify.annotations.Nullable;
import tidemark.search.fetch.TotalHits;

/** The position of a scroll, with the total and the best score of its first page, which every later page repeats. */
record ScrollState(SearchPlan next, @Nullable TotalHits total, float maxScore) {}
