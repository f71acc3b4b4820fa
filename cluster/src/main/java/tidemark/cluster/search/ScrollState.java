package tidemark.cluster.search;

import org.jspecify.annotations.Nullable;
import tidemark.search.fetch.TotalHits;

/** How far a scroll has got, and the count and best score of its first page, which every later page repeats. */
record ScrollState(SearchPlan next, @Nullable TotalHits total, float maxScore) {}
