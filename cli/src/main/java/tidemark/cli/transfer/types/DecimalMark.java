package tidemark.cli.transfer.types;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The decimal mark of a number. The other of the two marks may group its thousands, as may spaces and apostrophes. */
public enum DecimalMark implements Notation {
    POINT('.', ','),
    COMMA(',', '.');

    /** Longer whole numbers are card numbers and the like, and many readers of JSON would round them. */
    private static final int MAX_WHOLE_DIGITS = 15;

    private static final int LONGEST = 64;

    /** An exponent needs a sign or a fraction, since 12E3 is more often a code. */
    private static final String GRAMMAR = """
            (?x) (?<sign> [-+−] )?
            (?<whole> 0 | [1-9]\\d* | [1-9]\\d{0,2} (?<group> [GROUPING'’\\h] ) (?: \\d{2,3} \\k<group> )* \\d{3} )?
            (?: [MARK] (?<fraction> \\d+ ) )?
            (?<exponent> [eE] (?<exponentSign> [-+] )? \\d{1,3} )?
            """;

    /**
     * Matches the accounting forms of -1.50, which are (1.50) and 1.50-. A mark is required, since (1) may be a
     * footnote.
     */
    private static final Pattern DEBIT = Pattern.compile("(?=.*[.,])(\\(\\d.*\\d\\)|\\d.*\\d-)");

    private final Pattern pattern;

    DecimalMark(char mark, char grouping) {
        pattern = Pattern.compile(
                GRAMMAR.replace("GROUPING", String.valueOf(grouping)).replace("MARK", String.valueOf(mark)));
    }

    @Override
    public @Nullable String read(String written) {
        if (CellPatterns.isDigits(written)) {
            return written.length() > MAX_WHOLE_DIGITS || (written.length() > 1 && written.charAt(0) == '0')
                    ? null
                    : written;
        }
        if (written.length() > LONGEST) {
            return null;
        }
        String plain = CellPatterns.halfWidth(written);
        Matcher debit = DEBIT.matcher(plain);
        Matcher parts =
                pattern.matcher(debit.matches() ? "-" + CharMatcher.anyOf("()-").trimFrom(plain) : plain);
        return parts.matches() ? assemble(parts) : null;
    }

    static boolean isWhole(String number) {
        return number.indexOf('.') < 0 && number.indexOf('e') < 0;
    }

    private static @Nullable String assemble(Matcher parts) {
        String sign = Strings.nullToEmpty(parts.group("sign"));
        String whole = CharMatcher.inRange('0', '9').retainFrom(Strings.nullToEmpty(parts.group("whole")));
        String fraction = parts.group("fraction");
        String exponent = Strings.nullToEmpty(parts.group("exponent"));
        boolean isPhoneNumber = sign.equals("+") && whole.length() > 7;
        boolean isCode = exponent.isEmpty()
                ? whole.length() > MAX_WHOLE_DIGITS || isPhoneNumber
                : parts.group("exponentSign") == null;
        if (fraction == null && (whole.isEmpty() || isCode)) {
            return null;
        }
        String number = (sign.isEmpty() || sign.equals("+") ? "" : "-")
                + (whole.isEmpty() ? "0" : whole)
                + (fraction == null ? "" : "." + fraction)
                + exponent.toLowerCase(Locale.ROOT);
        return exponent.isEmpty() || Double.isFinite(Double.parseDouble(number)) ? number : null;
    }
}
