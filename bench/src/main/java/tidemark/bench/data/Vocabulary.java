package tidemark.bench.data;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A made-up language. Its words follow Zipf's law, the common ones are short, and some tend to come in pairs. */
final class Vocabulary {
    private static final int SIZE = 60_000;
    private static final List<String> WORDS = invent();

    private Vocabulary() {}

    static String word(int rank) {
        return WORDS.get(rank % SIZE);
    }

    /** Returns a word such as people search for: neither one of the commonest, nor very rare. */
    static String searchWord(SplittableRandom random) {
        return word(searchRank(random));
    }

    static String phrase(SplittableRandom random) {
        int rank = searchRank(random);
        return word(rank) + " " + word(partnerOf(rank));
    }

    /** Returns a search word with its last letter changed. */
    static String typo(SplittableRandom random) {
        String word = word(200 + searchRank(random));
        return word.substring(0, word.length() - 1) + "y";
    }

    static String words(SplittableRandom random, int count) {
        StringJoiner text = new StringJoiner(" ");
        int rank = 0;
        for (int at = 0; at < count; at++) {
            rank = at > 0 && random.nextInt(5) == 0 ? partnerOf(rank) : Skew.zipf(random, SIZE);
            text.add(word(rank));
        }
        return text.toString();
    }

    static String sentences(SplittableRandom random, int count) {
        return Stream.generate(() -> words(random, random.nextInt(6, 28)))
                .limit(count)
                .map(sentence -> Character.toUpperCase(sentence.charAt(0)) + sentence.substring(1) + ".")
                .collect(Collectors.joining(" "));
    }

    private static int searchRank(SplittableRandom random) {
        return 20 + Skew.zipf(random, 3_000);
    }

    private static int partnerOf(int rank) {
        return rank * 31 % 2_003;
    }

    private static List<String> invent() {
        SplittableRandom random = new SplittableRandom(1);
        Set<String> words = new LinkedHashSet<>();
        while (words.size() < SIZE) {
            int syllables = words.size() < 20 ? 1 : words.size() < 200 ? 2 : random.nextInt(3, 5);
            StringBuilder word = new StringBuilder();
            for (int at = 0; at < syllables; at++) {
                word.append("tnsrldmcpbgfvkhwzj".charAt(Skew.mild(random, 18)));
                word.append("eaiou".charAt(random.nextInt(5)));
            }
            words.add(word.toString());
        }
        return List.copyOf(words);
    }
}
