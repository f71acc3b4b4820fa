package tidemark.core.mapping;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tidemark.core.error.ErrorType;

/** Matches field names against a regular expression, with a budget of steps so that no name can stall a shard. */
final class BoundedRegex implements Predicate<String> {
    private static final int LONGEST = 500;
    private static final int MAX_STEPS = 100_000;

    private final Pattern pattern;

    BoundedRegex(String expression) {
        try {
            pattern = Pattern.compile(bounded(expression));
        } catch (PatternSyntaxException e) {
            throw ErrorType.MAPPER_PARSING.exception(
                    "Pattern [" + expression + "] of type [regex] is invalid: " + e.getDescription());
        }
    }

    @Override
    public boolean test(String name) {
        return pattern.matcher(new Metered(bounded(name))).matches();
    }

    private static String bounded(String text) {
        if (text.length() > LONGEST) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("a dynamic template's regular expression, and the names it is"
                    + " tried on, may have at most " + LONGEST + " characters");
        }
        return text;
    }

    private final class Metered implements CharSequence {
        private final String text;
        private int steps;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MAX_STEPS) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception(
                        "matching [" + text + "] against [" + pattern + "] takes more than " + MAX_STEPS + " steps");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
