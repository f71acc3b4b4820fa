package tidemark.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class WildcardsTest {

    @Provide
    Arbitrary<String> patterns() {
        return Arbitraries.strings().withChars("ab*").ofMaxLength(5);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.strings().withChars("ab").ofMaxLength(8);
    }

    @Property(seed = "1", tries = 500)
    void aPatternMatchesWhatItsRegularExpressionDoes(@ForAll("patterns") String pattern, @ForAll("texts") String text) {
        assertThat(Wildcards.matches(pattern, text)).isEqualTo(text.matches(pattern.replace("*", ".*")));
    }

    @Property(seed = "2", tries = 300)
    void patternsOverlapExactlyWhenSomeTextMatchesBoth(
            @ForAll("patterns") String one, @ForAll("patterns") String other) {
        // After their leading 1, the binary numbers spell every text of up to eight letters.
        boolean shared = IntStream.range(1, 512)
                .mapToObj(bits -> Integer.toBinaryString(bits)
                        .substring(1)
                        .replace('0', 'a')
                        .replace('1', 'b'))
                .anyMatch(text -> Wildcards.matches(one, text) && Wildcards.matches(other, text));

        assertThat(Wildcards.overlap(one, other)).isEqualTo(shared);
    }

    @Test
    void matchingDoesNotBacktrackOnAPatternWithManyStars() {
        assertThat(Wildcards.matches("*a".repeat(200) + "*b", "a".repeat(10_000)))
                .isFalse();
    }
}
