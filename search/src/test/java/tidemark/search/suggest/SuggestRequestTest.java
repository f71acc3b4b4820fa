package tidemark.search.suggest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.context.SearchDeadline;
import tidemark.search.fetch.HitFetcher;
import tidemark.search.fetch.HitOptions;
import tidemark.search.field.IndexSchema;
import tidemark.search.query.OneShard;
import tidemark.search.query.QueryContext;

class SuggestRequestTest {
    private static final String MAPPING = "{'title': {'type': 'text'}, 'name': {'type': 'completion'}}";
    private static final List<OneShard> SHARDS = List.of(
            new OneShard(
                    MAPPING,
                    "{'title': 'garden', 'name': {'input': 'harbor view', 'weight': 1}}",
                    "{'title': 'house', 'name': {'input': 'hill top', 'weight': 9}}"),
            new OneShard(
                    MAPPING,
                    "{'title': 'garden', 'name': {'input': 'harbor inn', 'weight': 5}}",
                    "{'title': 'mouse', 'name': {'input': 'harbor view', 'weight': 3}}",
                    "{'title': 'horse'}"));

    @Test
    void completionsFromAllShardsAreOrderedByWeight() throws IOException {
        assertThat(texts("{'prefix': 'har', 'completion': {'field': 'name'}}"))
                .containsExactly("harbor inn", "harbor view", "harbor view");
        assertThat(texts("{'prefix': 'h', 'completion': {'field': 'name', 'size': 2}}"))
                .containsExactly("hill top", "harbor inn");
    }

    @Test
    void skipDuplicatesAppliesAcrossShards() throws IOException {
        assertThat(texts("{'prefix': 'har', 'completion': {'field': 'name', 'skip_duplicates': true}}"))
                .containsExactly("harbor inn", "harbor view");
    }

    @Test
    void aFuzzyPrefixToleratesATypo() throws IOException {
        assertThat(texts("{'prefix': 'hull', 'completion': {'field': 'name'}}")).isEmpty();
        assertThat(texts("{'prefix': 'hull', 'completion': {'field': 'name', 'fuzzy': {}}}"))
                .containsExactly("hill top");
    }

    @Test
    void aCorrectionSumsItsFrequencyOverShards() throws IOException {
        JsonNode options = options("{'text': 'gardan', 'term': {'field': 'title'}}");

        assertThat(options.findValuesAsText("text")).containsExactly("garden");
        assertThat(options.at("/0/freq").asInt()).isEqualTo(2);
    }

    @Test
    void aWordThatAnyShardContainsIsNotCorrectedByDefault() throws IOException {
        assertThat(texts("{'text': 'house', 'term': {'field': 'title'}}")).isEmpty();
        assertThat(texts("{'text': 'house', 'term': {'field': 'title', 'suggest_mode': 'always'}}"))
                .containsExactly("horse");
    }

    @Test
    void anUnmappedFieldIsRejected() {
        assertThatThrownBy(() -> texts("{'text': 'house', 'term': {'field': 'body'}}"))
                .isInstanceOf(TidemarkException.class)
                .hasMessageContaining("no mapping found for field [body]");
    }

    private static List<String> texts(String suggester) throws IOException {
        return options(suggester).findValuesAsText("text");
    }

    private static JsonNode options(String suggester) throws IOException {
        SuggestRequest request = SuggestRequest.parse(OneShard.json("{'s': " + suggester + "}"));
        HitOptions defaults = HitOptions.parse(OneShard.json("{}"), 10);
        SearchDeadline deadline = new SearchDeadline(Duration.ofMinutes(1), () -> false);
        StringWriter out = new StringWriter();
        try (MemoryBudget.Account memory = new MemoryBudget(1 << 28).open("suggest");
                JsonGenerator json = new ObjectMapper().createGenerator(out)) {
            List<ShardSuggestions> results = new ArrayList<>();
            for (int shard = 0; shard < SHARDS.size(); shard++) {
                QueryContext context = SHARDS.get(shard).context();
                HitFetcher fetcher = new HitFetcher(
                        context,
                        IndexSchema.scopeFilter(""),
                        List.of(),
                        defaults.order().bind(context, shard),
                        defaults.fetch(),
                        memory);
                results.add(request.run(new SuggestContext(
                        context.schema(), context.searcher(), shard, fetcher::fetch, memory, deadline)));
            }
            request.write(json, results, false);
        }
        return Json.parse(out.toString()).at("/s/0/options");
    }
}
