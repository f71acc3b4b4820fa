package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.Arithmetic;
import tidemark.script.value.MeteredCollections;
import tidemark.script.value.ScriptBudget;
import tidemark.script.value.ScriptException;
import tidemark.script.value.ScriptType;
import tidemark.script.value.TypeConversions;
import tidemark.script.value.ValueOperations;

/** The methods of strings and string builders. */
final class StringMethods {
    /**
     * Java's substring search is naive, but usually compares only a few characters at each position. This many are not
     * charged.
     */
    private static final int COMPARED_FOR_FREE = 8;

    static final ImmutableList<ScriptMethod> METHODS = ImmutableList.<ScriptMethod>builder()
            .addAll(new MethodTableBuilder<>(ScriptType.STRING, TypeConversions::string)
                    .add("length", 0, (text, call) -> text.length())
                    .add("isEmpty", 0, (text, call) -> text.isEmpty())
                    .add(
                            "charAt",
                            1,
                            (text, call) -> text.charAt(MeteredCollections.checkIndex(call.integer(0), text.length())))
                    .add(
                            "hashCode",
                            0,
                            (text, call) -> chargedForScan(text, call).hashCode())
                    .add("contains", 1, (text, call) -> text.contains(chargedSearchTerm(text, call)))
                    .add("indexOf", 1, (text, call) -> text.indexOf(chargedSearchTerm(text, call)))
                    .add("indexOf", 2, (text, call) -> text.indexOf(chargedSearchTerm(text, call), call.integer(1)))
                    .add("lastIndexOf", 1, (text, call) -> text.lastIndexOf(chargedSearchTerm(text, call)))
                    .add(
                            "lastIndexOf",
                            2,
                            (text, call) -> text.lastIndexOf(chargedSearchTerm(text, call), call.integer(1)))
                    .add("startsWith", 1, (text, call) -> text.startsWith(chargedForScan(call.string(0), call)))
                    .add("endsWith", 1, (text, call) -> text.endsWith(chargedForScan(call.string(0), call)))
                    .add("equalsIgnoreCase", 1, StringMethods::equalsIgnoreCase)
                    .add("substring", 1, (text, call) -> substring(text, call.integer(0), text.length(), call))
                    .add("substring", 2, (text, call) -> substring(text, call.integer(0), call.integer(1), call))
                    .add("concat", 1, (text, call) -> Arithmetic.concatenate(text, call.string(0), call.budget()))
                    .add("trim", 0, StringMethods::trim)
                    .add("toLowerCase", 0, (text, call) -> mapEach(text, call, one -> one.toLowerCase(Locale.ROOT)))
                    .add("toUpperCase", 0, (text, call) -> mapEach(text, call, one -> one.toUpperCase(Locale.ROOT)))
                    .add("replace", 2, StringMethods::replace)
                    .add("splitOnToken", 1, (text, call) -> split(text, 0, call))
                    .add("splitOnToken", 2, (text, call) -> split(text, call.integer(1), call))
                    .methods())
            .addAll(new MethodTableBuilder<>(
                            ScriptType.STRING_BUILDER, builder -> (StringBuilder) Objects.requireNonNull(builder))
                    .add("length", 0, (builder, call) -> builder.length())
                    .add("append", 1, (builder, call) -> append(builder, call.value(0), call.budget()))
                    .methods())
            .build();

    private StringMethods() {}

    static StringBuilder append(StringBuilder builder, @Nullable Object value, ScriptBudget budget) {
        String text = ValueOperations.text(value, budget);
        budget.characters(text.length());
        return builder.append(text);
    }

    static String join(String separator, Collection<?> parts, ScriptBudget budget) {
        StringBuilder joined = new StringBuilder();
        String before = "";
        for (Object part : parts) {
            budget.step();
            append(append(joined, before, budget), part, budget);
            before = separator;
        }
        return joined.toString();
    }

    private static String chargedForScan(String text, MethodCall call) {
        call.budget().scan(text.length());
        return text;
    }

    /** Charges for searching the text for the first argument, and returns that argument. */
    private static String chargedSearchTerm(String text, MethodCall call) {
        String wanted = call.string(0);
        call.budget().scan(text.length() * (1L + wanted.length() / COMPARED_FOR_FREE));
        return wanted;
    }

    private static boolean equalsIgnoreCase(String text, MethodCall call) {
        call.budget().steps(text.length());
        return call.value(0) != null && text.equalsIgnoreCase(call.string(0));
    }

    private static String substring(String text, int begin, int end, MethodCall call) {
        if (begin < 0 || begin > end || end > text.length()) {
            throw ScriptException.of(
                    "string_index_out_of_bounds_exception",
                    "begin " + begin + ", end " + end + ", length " + text.length());
        }
        call.budget().characters((long) end - begin);
        return text.substring(begin, end);
    }

    private static String trim(String text, MethodCall call) {
        call.budget().characters(text.length());
        return text.trim();
    }

    /** Converts one code point at a time, because the JDK takes quadratic time on a string of letters such as ß. */
    private static String mapEach(String text, MethodCall call, UnaryOperator<String> change) {
        call.budget().steps(text.length());
        call.budget().characters(text.length());
        StringBuilder changed = new StringBuilder(text.length());
        text.codePoints().forEach(point -> changed.append(change.apply(Character.toString(point))));
        return changed.toString();
    }

    private static String replace(String text, MethodCall call) {
        String target = chargedSearchTerm(text, call);
        String replacement = call.string(1);
        long matches = 0;
        if (target.isEmpty()) {
            matches = text.length() + 1L;
        } else {
            for (int at = text.indexOf(target); at >= 0; at = text.indexOf(target, at + target.length())) {
                matches++;
            }
        }
        call.budget().steps(matches);
        call.budget().characters(text.length() + matches * replacement.length());
        return text.replace(target, replacement);
    }

    /** Cuts into at most {@code limit} parts, if that is positive. */
    private static List<@Nullable Object> split(String text, int limit, MethodCall call) {
        String separator = chargedSearchTerm(text, call);
        List<@Nullable Object> parts = MeteredCollections.newList(List.of(), call.budget());
        int begin = 0;
        int end = separator.isEmpty() ? -1 : text.indexOf(separator);
        while (end >= 0 && parts.size() + 1 != limit) {
            MeteredCollections.add(parts, substring(text, begin, end, call), call.budget());
            begin = end + separator.length();
            end = text.indexOf(separator, begin);
        }
        MeteredCollections.add(parts, substring(text, begin, text.length(), call), call.budget());
        return parts;
    }
}
