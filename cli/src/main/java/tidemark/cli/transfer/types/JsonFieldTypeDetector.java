package tidemark.cli.transfer.types;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of one field of a JSON file from all its values. A string such as "12" counts as a number, as it does
 * on the node.
 */
final class JsonFieldTypeDetector {
    private static final Pattern ISO_DATE =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d(T\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[-+]\\d\\d:?\\d\\d)?)?");

    private final String name;
    private final boolean isCode;
    private final OutlierCounter amongNumbers = new OutlierCounter();
    private final OutlierCounter amongDates = new OutlierCounter();
    private final OutlierCounter amongBooleans = new OutlierCounter();
    private final DateFormatDetector dateFormats = new DateFormatDetector();
    private @Nullable ValueKind asText;
    private boolean hasText;
    private boolean hasFractions;
    private boolean hasMissingMarks;
    private boolean hasOnlyDigits = true;
    private boolean spellsNumbersOrDates = true;

    JsonFieldTypeDetector(String name) {
        this.name = name;
        this.isCode = CellPatterns.namesAnId(name);
    }

    void observe(long line, JsonNode value) {
        String text = value.asText();
        if (value.isTextual() && (text.isBlank() || CellPatterns.isMissing(text))) {
            hasMissingMarks = true;
            return;
        }
        dateFormats.observe(line, text);
        hasText |= value.isTextual();
        hasOnlyDigits = hasOnlyDigits && (value.isIntegralNumber() || CellPatterns.isDigits(text));
        spellsNumbersOrDates = spellsNumbersOrDates && CellPatterns.isNumberOrDate(text);
        if (asText != ValueKind.CHINESE) {
            asText = asText == null ? ValueKind.ofText(text) : asText.with(ValueKind.ofText(text));
        }
        boolean isNumber = value.isTextual()
                ? !amongNumbers.ruleOutType() && isPlainNumber(text)
                : value.isFloatingPointNumber() || value.canConvertToLong();
        hasFractions |= isNumber && (value.isFloatingPointNumber() || !DecimalMark.isWhole(text));
        count(amongNumbers, isNumber, line, text);
        count(amongDates, ISO_DATE.matcher(text).matches() && DateOrder.YMD.read(text) != null, line, text);
        count(amongBooleans, value.isBoolean() || text.equals("true") || text.equals("false"), line, text);
    }

    /**
     * Chooses the field's type. Stops the import if only a few values with digits keep it from being a number or a
     * date.
     */
    InferredMapping resolve(Consumer<String> notes) {
        if (isCode && hasText) {
            return asText();
        }
        if (amongNumbers.allowType()) {
            return typed(hasFractions ? ValueKind.FRACTION : ValueKind.WHOLE, amongNumbers, notes);
        }
        if (amongDates.allowType()) {
            return typed(ValueKind.DATE, amongDates, notes);
        }
        if (amongBooleans.allowType() && amongBooleans.firstWord() == null) {
            return typed(ValueKind.BOOLEAN, amongBooleans, notes);
        }
        String dateFormat = dateFormats.resolve(name);
        if (dateFormat != null) {
            return new InferredMapping(ValueKind.DATE, hasMissingMarks, dateFormat);
        }
        if (asText != null && !hasOnlyDigits) {
            amongNumbers.refuseIfDoubtful(name, "numbers");
            amongDates.refuseIfDoubtful(name, "dates");
            if (spellsNumbersOrDates) {
                notes.accept("[" + name + "] stays text, because its numbers or dates are not written as in JSON."
                        + " For another type, map it with a format before the import.");
            } else if (amongNumbers.areMinority()) {
                notes.accept("[" + name + "] stays text, because " + amongNumbers.firstBlockingValue() + ".");
            }
        }
        return asText();
    }

    boolean hasFractions() {
        return hasFractions;
    }

    InferredMapping asText() {
        return InferredMapping.of(asText == null ? ValueKind.TEXT : asText);
    }

    private InferredMapping typed(ValueKind kind, OutlierCounter outliers, Consumer<String> notes) {
        QuotedValue word = outliers.firstWord();
        if (word != null) {
            notes.accept(InferredMapping.noteOnWords(name, word));
        }
        return new InferredMapping(kind, hasMissingMarks || word != null);
    }

    private static boolean isPlainNumber(String text) {
        return text.equalsIgnoreCase(DecimalMark.POINT.read(text));
    }

    private static void count(OutlierCounter outliers, boolean fits, long line, String text) {
        if (fits) {
            outliers.countFitting();
        } else {
            outliers.count(line, text);
        }
    }
}
