package tidemark.search.query;

import com.google.common.primitives.Floats;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/** The {@code fuzziness} option: the term lengths from which one edit and two edits are allowed. */
record Fuzziness(int oneEditFrom, int twoEditsFrom) {
    static final Fuzziness AUTO = new Fuzziness(3, 6);

    private static final Pattern LENGTHS = Pattern.compile("AUTO:(\\d{1,9}),(\\d{1,9})", Pattern.CASE_INSENSITIVE);

    static Optional<Fuzziness> parse(JsonCursor options) {
        return QueryOptions.string(options, "fuzziness").map(Fuzziness::parse);
    }

    static Fuzziness parse(String text) {
        if (text.equalsIgnoreCase("AUTO")) {
            return AUTO;
        }
        Matcher lengths = LENGTHS.matcher(text);
        if (lengths.matches() && Integer.parseInt(lengths.group(1)) <= Integer.parseInt(lengths.group(2))) {
            return new Fuzziness(Integer.parseInt(lengths.group(1)), Integer.parseInt(lengths.group(2)));
        }
        Float edits = Floats.tryParse(text);
        if (edits == null || !(edits == 0 || edits == 1 || edits == 2)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "fuzziness must be 0, 1, 2, AUTO or AUTO:low,high, but was [" + text + "]");
        }
        return edits(edits.intValue());
    }

    static Fuzziness edits(int edits) {
        return new Fuzziness(edits >= 1 ? 0 : Integer.MAX_VALUE, edits >= 2 ? 0 : Integer.MAX_VALUE);
    }

    int editsFor(String term) {
        int length = term.codePointCount(0, term.length());
        return length >= twoEditsFrom ? 2 : length >= oneEditFrom ? 1 : 0;
    }
}
