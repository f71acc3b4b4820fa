package tidemark.search.analysis.chinese;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads the data files of the libraries {@code pinyin} and {@code nlp-common}, whose own tables take far more heap. */
final class ChineseDictionaries {
    private ChineseDictionaries() {}

    /** Returns lines such as {@code 行:xíng,háng}, with the usual reading first. */
    static List<String> characterReadings() {
        return lines("/pinyin_dict_char.txt");
    }

    /** Returns lines such as {@code 银行:yín háng}. */
    static List<String> phraseReadings() {
        return lines("/pinyin_dict_phrase.txt");
    }

    /** Returns lines such as {@code 龍 龙}, with the usual simplified form first. */
    static List<String> simplifiedForms() {
        return lines("/nlp/chinese_ts_char.txt");
    }

    private static List<String> lines(String resource) {
        try {
            return Resources.readLines(Resources.getResource(ChineseDictionaries.class, resource), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
