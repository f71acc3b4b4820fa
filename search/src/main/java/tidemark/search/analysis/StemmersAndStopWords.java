package tidemark.search.analysis;

import static java.util.Map.entry;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.ar.ArabicAnalyzer;
import org.apache.lucene.analysis.ar.ArabicStemFilter;
import org.apache.lucene.analysis.bg.BulgarianStemFilter;
import org.apache.lucene.analysis.br.BrazilianAnalyzer;
import org.apache.lucene.analysis.br.BrazilianStemFilter;
import org.apache.lucene.analysis.cjk.CJKAnalyzer;
import org.apache.lucene.analysis.cz.CzechAnalyzer;
import org.apache.lucene.analysis.cz.CzechStemFilter;
import org.apache.lucene.analysis.da.DanishAnalyzer;
import org.apache.lucene.analysis.de.GermanAnalyzer;
import org.apache.lucene.analysis.de.GermanLightStemFilter;
import org.apache.lucene.analysis.de.GermanMinimalStemFilter;
import org.apache.lucene.analysis.el.GreekAnalyzer;
import org.apache.lucene.analysis.el.GreekStemFilter;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.EnglishMinimalStemFilter;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.en.KStemFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.es.SpanishAnalyzer;
import org.apache.lucene.analysis.es.SpanishLightStemFilter;
import org.apache.lucene.analysis.fi.FinnishAnalyzer;
import org.apache.lucene.analysis.fi.FinnishLightStemFilter;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.fr.FrenchLightStemFilter;
import org.apache.lucene.analysis.fr.FrenchMinimalStemFilter;
import org.apache.lucene.analysis.hi.HindiAnalyzer;
import org.apache.lucene.analysis.hi.HindiStemFilter;
import org.apache.lucene.analysis.hu.HungarianAnalyzer;
import org.apache.lucene.analysis.hu.HungarianLightStemFilter;
import org.apache.lucene.analysis.id.IndonesianAnalyzer;
import org.apache.lucene.analysis.id.IndonesianStemFilter;
import org.apache.lucene.analysis.it.ItalianAnalyzer;
import org.apache.lucene.analysis.it.ItalianLightStemFilter;
import org.apache.lucene.analysis.lv.LatvianStemFilter;
import org.apache.lucene.analysis.nl.DutchAnalyzer;
import org.apache.lucene.analysis.no.NorwegianAnalyzer;
import org.apache.lucene.analysis.no.NorwegianLightStemFilter;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseLightStemFilter;
import org.apache.lucene.analysis.pt.PortugueseMinimalStemFilter;
import org.apache.lucene.analysis.ro.RomanianAnalyzer;
import org.apache.lucene.analysis.ru.RussianAnalyzer;
import org.apache.lucene.analysis.ru.RussianLightStemFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.sv.SwedishAnalyzer;
import org.apache.lucene.analysis.sv.SwedishLightStemFilter;
import org.apache.lucene.analysis.th.ThaiAnalyzer;
import org.apache.lucene.analysis.tr.TurkishAnalyzer;

/** Looks up stemmers and stop words by language. Each is loaded on first use. */
final class StemmersAndStopWords {
    private static final List<String> SNOWBALL = List.of(
            "Arabic",
            "Armenian",
            "Basque",
            "Catalan",
            "Danish",
            "Dutch",
            "English",
            "Estonian",
            "Finnish",
            "French",
            "German",
            "Hungarian",
            "Irish",
            "Italian",
            "Lithuanian",
            "Norwegian",
            "Porter",
            "Portuguese",
            "Romanian",
            "Russian",
            "Serbian",
            "Spanish",
            "Swedish",
            "Turkish");

    /** Snowball's stemmers, by lower-case language. */
    static final Map<String, UnaryOperator<TokenStream>> SNOWBALL_STEMMERS = SNOWBALL.stream()
            .collect(ImmutableMap.toImmutableMap(
                    language -> language.toLowerCase(Locale.ROOT),
                    language -> tokens -> new SnowballFilter(tokens, language)));

    static final Map<String, UnaryOperator<TokenStream>> STEMMERS =
            ImmutableMap.<String, UnaryOperator<TokenStream>>builder()
                    .putAll(SNOWBALL_STEMMERS)
                    .put("arabic", ArabicStemFilter::new)
                    .put("brazilian", BrazilianStemFilter::new)
                    .put("bulgarian", BulgarianStemFilter::new)
                    .put("czech", CzechStemFilter::new)
                    .put("english", PorterStemFilter::new)
                    .put("porter", PorterStemFilter::new)
                    .put("porter2", tokens -> new SnowballFilter(tokens, "English"))
                    .put("kstem", KStemFilter::new)
                    .put("light_english", KStemFilter::new)
                    .put("minimal_english", EnglishMinimalStemFilter::new)
                    .put("possessive_english", EnglishPossessiveFilter::new)
                    .put("light_finnish", FinnishLightStemFilter::new)
                    .put("light_french", FrenchLightStemFilter::new)
                    .put("minimal_french", FrenchMinimalStemFilter::new)
                    .put("light_german", GermanLightStemFilter::new)
                    .put("minimal_german", GermanMinimalStemFilter::new)
                    .put("greek", GreekStemFilter::new)
                    .put("hindi", HindiStemFilter::new)
                    .put("light_hungarian", HungarianLightStemFilter::new)
                    .put("indonesian", IndonesianStemFilter::new)
                    .put("light_italian", ItalianLightStemFilter::new)
                    .put("latvian", LatvianStemFilter::new)
                    .put("light_norwegian", NorwegianLightStemFilter::new)
                    .put("light_portuguese", PortugueseLightStemFilter::new)
                    .put("minimal_portuguese", PortugueseMinimalStemFilter::new)
                    .put("light_russian", RussianLightStemFilter::new)
                    .put("light_spanish", SpanishLightStemFilter::new)
                    .put("light_swedish", SwedishLightStemFilter::new)
                    .buildKeepingLast();

    private static final Map<String, Supplier<CharArraySet>> STOP_WORDS = Map.ofEntries(
            entry("_none_", () -> CharArraySet.EMPTY_SET),
            entry("_arabic_", ArabicAnalyzer::getDefaultStopSet),
            entry("_brazilian_", BrazilianAnalyzer::getDefaultStopSet),
            entry("_cjk_", CJKAnalyzer::getDefaultStopSet),
            entry("_czech_", CzechAnalyzer::getDefaultStopSet),
            entry("_danish_", DanishAnalyzer::getDefaultStopSet),
            entry("_dutch_", DutchAnalyzer::getDefaultStopSet),
            entry("_english_", EnglishAnalyzer::getDefaultStopSet),
            entry("_finnish_", FinnishAnalyzer::getDefaultStopSet),
            entry("_french_", FrenchAnalyzer::getDefaultStopSet),
            entry("_german_", GermanAnalyzer::getDefaultStopSet),
            entry("_greek_", GreekAnalyzer::getDefaultStopSet),
            entry("_hindi_", HindiAnalyzer::getDefaultStopSet),
            entry("_hungarian_", HungarianAnalyzer::getDefaultStopSet),
            entry("_indonesian_", IndonesianAnalyzer::getDefaultStopSet),
            entry("_italian_", ItalianAnalyzer::getDefaultStopSet),
            entry("_norwegian_", NorwegianAnalyzer::getDefaultStopSet),
            entry("_portuguese_", PortugueseAnalyzer::getDefaultStopSet),
            entry("_romanian_", RomanianAnalyzer::getDefaultStopSet),
            entry("_russian_", RussianAnalyzer::getDefaultStopSet),
            entry("_spanish_", SpanishAnalyzer::getDefaultStopSet),
            entry("_swedish_", SwedishAnalyzer::getDefaultStopSet),
            entry("_thai_", ThaiAnalyzer::getDefaultStopSet),
            entry("_turkish_", TurkishAnalyzer::getDefaultStopSet));

    private StemmersAndStopWords() {}

    /** Returns the name of a language's stop word list, or of the empty list if the language has none. */
    static String stopListOf(String language) {
        String name = "_" + language + "_";
        return STOP_WORDS.containsKey(name) ? name : "_none_";
    }

    /** Parses the option {@code stopwords}, which holds words and names of lists such as {@code _english_}. */
    static CharArraySet stopWords(ComponentSettings options, String defaultList, boolean ignoreCase) {
        CharArraySet words = new CharArraySet(0, ignoreCase);
        for (String word :
                options.optional("stopwords").isPresent() ? options.list("stopwords") : List.of(defaultList)) {
            if (word.length() > 2 && word.startsWith("_") && word.endsWith("_")) {
                words.addAll(
                        options.choose("list of stop words", word, STOP_WORDS).get());
            } else {
                words.add(word);
            }
        }
        return words;
    }
}
