package tidemark.search.analysis;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterGraphFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterIterator;
import tidemark.core.json.JsonCursor;

/** The filters {@code word_delimiter} and {@code word_delimiter_graph}, which share their options and flag values. */
final class WordDelimiterFilters {
    private record Flag(String option, int bit, boolean byDefault) {}

    private static final List<Flag> FLAGS = List.of(
            new Flag("generate_word_parts", WordDelimiterGraphFilter.GENERATE_WORD_PARTS, true),
            new Flag("generate_number_parts", WordDelimiterGraphFilter.GENERATE_NUMBER_PARTS, true),
            new Flag("catenate_words", WordDelimiterGraphFilter.CATENATE_WORDS, false),
            new Flag("catenate_numbers", WordDelimiterGraphFilter.CATENATE_NUMBERS, false),
            new Flag("catenate_all", WordDelimiterGraphFilter.CATENATE_ALL, false),
            new Flag("split_on_case_change", WordDelimiterGraphFilter.SPLIT_ON_CASE_CHANGE, true),
            new Flag("preserve_original", WordDelimiterGraphFilter.PRESERVE_ORIGINAL, false),
            new Flag("split_on_numerics", WordDelimiterGraphFilter.SPLIT_ON_NUMERICS, true),
            new Flag("stem_english_possessive", WordDelimiterGraphFilter.STEM_ENGLISH_POSSESSIVE, true),
            new Flag("ignore_keywords", WordDelimiterGraphFilter.IGNORE_KEYWORDS, false));

    // These are the type bits of WordDelimiterIterator, most of which it does not make public.
    private static final Map<String, Integer> CHARACTER_TYPES =
            Map.of("LOWER", 1, "UPPER", 2, "ALPHA", 3, "DIGIT", 4, "ALPHANUM", 7, "SUBWORD_DELIM", 8);

    private WordDelimiterFilters() {}

    // Lucene deprecates this filter in favor of the graph filter, but index definitions still use it.
    @SuppressWarnings("deprecation")
    static TokenFilterFactory flat(ComponentSettings options) {
        byte[] types = characterTypes(options);
        int flags = flags(options);
        CharArraySet kept = protectedWords(options);
        return TokenFilterFactory.multiplying(tokens -> new WordDelimiterFilter(tokens, types, flags, kept));
    }

    static TokenFilterFactory graph(ComponentSettings options) {
        byte[] types = characterTypes(options);
        int flags = flags(options);
        CharArraySet kept = protectedWords(options);
        boolean adjustOffsets = options.bool("adjust_offsets", true);
        return TokenFilterFactory.multiplying(
                tokens -> new WordDelimiterGraphFilter(tokens, adjustOffsets, types, flags, kept));
    }

    private static int flags(ComponentSettings options) {
        return FLAGS.stream()
                .filter(flag -> options.bool(flag.option(), flag.byDefault()))
                .mapToInt(Flag::bit)
                .sum();
    }

    private static CharArraySet protectedWords(ComponentSettings options) {
        return new CharArraySet(options.list("protected_words"), options.bool("protected_words_case", false));
    }

    private static byte[] characterTypes(ComponentSettings options) {
        TreeMap<Character, Integer> overrides = new TreeMap<>();
        for (String line :
                options.optional("type_table").map(JsonCursor::strings).orElse(List.of())) {
            MappingRule rule = MappingRule.parse(line, options);
            if (rule.from().length() != 1) {
                throw options.error("Invalid mapping rule : [" + line + "]. Only a single character is allowed.");
            }
            overrides.put(rule.from().charAt(0), options.choose("character type", rule.to(), CHARACTER_TYPES));
        }
        int size = WordDelimiterIterator.DEFAULT_WORD_DELIM_TABLE.length;
        byte[] types = new byte[overrides.isEmpty() ? size : Math.max(size, overrides.lastKey() + 1)];
        for (int character = 0; character < types.length; character++) {
            types[character] = WordDelimiterIterator.getType(character);
        }
        System.arraycopy(WordDelimiterIterator.DEFAULT_WORD_DELIM_TABLE, 0, types, 0, size);
        overrides.forEach((character, type) -> types[character] = type.byteValue());
        return types;
    }
}
