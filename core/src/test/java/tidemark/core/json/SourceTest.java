package tidemark.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SourceTest {
    @Test
    void fieldNamesWithCollidingHashesAreParsed() {
        List<String> stops = List.of("AMS-", "BER-", "CDG-", "DUB-", "FRA-", "LIS-", "MAD-");
        Source fares = Source.of(Collections2.orderedPermutations(stops).stream()
                .map(route -> "\"fare-by-way-" + String.join("", route) + "\": 1")
                .collect(Collectors.joining(",", "{", "}")));

        assertThat(fares.toMap()).hasSize(5_040);
        assertThat(new SourceFilter(true, List.of(), List.of("*MAD-"))
                        .apply(fares)
                        .toMap())
                .hasSize(5_040 - 720);
    }
}
