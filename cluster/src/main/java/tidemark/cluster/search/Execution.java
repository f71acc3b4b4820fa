package tidemark.cluster.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.Stopwatch;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.aggregation.Aggregations;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.fetch.SearchHits;
import tidemark.search.request.PagingMode;
import tidemark.search.shard.ShardResult;
import tidemark.search.suggest.ShardSuggestions;
import tidemark.search.suggest.SuggestRequest;

/** Makes the reply to one request: runs its phases and puts their results together. */
record Execution<T>(Phases phases, MemoryBudget.Account memory, Stopwatch took, Function<SearchResponse, T> reply) {

    T window(SearchPlan plan, SearchCommand command, @Nullable SearchContextId pointInTime) {
        Phases.Ranking ranking = phases.rank(plan, PagingMode.WINDOW, true, memory);
        return respond(ranking, phases.fetch(ranking, memory), sections(ranking, command), pointInTime);
    }

    T firstPage(SearchPlan plan, SearchCommand command, SearchContexts.View view) {
        Phases.Ranking ranking = rankWholePage(plan);
        view.moveTo(new ScrollState(
                ranking.plan().past(ranking.page().docs()),
                ranking.page().total(),
                ranking.page().maxScore()));
        return respond(ranking, phases.fetch(ranking, memory), sections(ranking, command), view.id());
    }

    T nextPage(SearchContexts.View view) {
        synchronized (view) {
            ScrollState scroll = view.scroll();
            Phases.Ranking ranking = rankWholePage(scroll.next());
            SearchHits hits = new SearchHits(
                    scroll.total(),
                    scroll.maxScore(),
                    phases.fetch(ranking, memory).hits());
            T made = respond(ranking, hits, Json.object(), view.id());
            view.moveTo(new ScrollState(ranking.plan().past(ranking.page().docs()), scroll.total(), scroll.maxScore()));
            return made;
        }
    }

    /**
     * Runs the query phase of a scroll page, and fails if a shard timed out. Moving past a partial page would skip
     * hits, and clients take an empty page for the end of the scroll.
     */
    private Phases.Ranking rankWholePage(SearchPlan plan) {
        Phases.Ranking ranking = phases.rank(plan, PagingMode.SCROLL, true, memory);
        if (ranking.results().stream().anyMatch(ShardResult::timedOut)) {
            throw ErrorType.SEARCH_TIMEOUT.exception(
                    "this page of the scroll was not complete within its [timeout]; the scroll has not moved, so send the request again");
        }
        return ranking;
    }

    private ObjectNode sections(Phases.Ranking ranking, SearchCommand command) {
        ObjectNode sections = Json.object();
        List<PartialResult> partials = ranking.results().stream()
                .map(ShardResult::aggregations)
                .filter(Objects::nonNull)
                .toList();
        if (!partials.isEmpty()) {
            Aggregations aggregations = ranking.plan().search().aggregations();
            ReduceContext reduction = new ReduceContext(command.typedKeys(), memory);
            sections.set("aggregations", aggregations.reduce(partials, reduction));
            reduction.fetchHits(hits -> phases.fetchTopHits(ranking.plan(), hits), command.totalAsNumber());
        }
        SuggestRequest suggesters = ranking.plan().search().suggesters();
        if (!suggesters.isEmpty()) {
            List<ShardSuggestions> found =
                    ranking.results().stream().map(ShardResult::suggestions).toList();
            // The suggestions are written as text, since a JSON tree would not keep the exact digits of numbers in
            // their sources.
            byte[] merged = Json.write(json -> suggesters.write(json, found, command.typedKeys()));
            sections.putRawValue("suggest", new RawValue(new String(merged, StandardCharsets.UTF_8)));
        }
        return sections;
    }

    private T respond(Phases.Ranking ranking, SearchHits hits, ObjectNode sections, @Nullable SearchContextId view) {
        List<ShardResult> results = ranking.results();
        return reply.apply(new SearchResponse(
                took.elapsed(),
                results.stream().anyMatch(ShardResult::timedOut),
                ranking.plan().search().terminateAfter() == 0
                        ? null
                        : results.stream().anyMatch(ShardResult::terminatedEarly),
                ranking.plan().targets().size(),
                ranking.failures(),
                hits,
                sections,
                view));
    }
}
