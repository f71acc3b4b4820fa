package tidemark.server.transfer.types;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tidemark.server.client.ClientException;

/** Sees every value of a table's column, in constant memory, and then gives the type that fits them all. */
public final class Column {
    private final String name;
    private final Readings<Decimal> numbers;
    private final Readings<DateOrder> dates;
    private @Nullable ValueKind asText;
    private boolean staysText;
    private boolean isId;
    private boolean isBoolean = true;
    private long values;
    private long numericLooking;
    private String currency = "";
    private boolean hasCommas;
    private @Nullable Cell firstMissing;

    /** A notation that is null is to be found from the values. */
    public Column(String name, @Nullable Decimal decimal, @Nullable DateOrder dateOrder) {
        this.name = name;
        this.numbers = new Readings<>(decimal == null ? List.of(Decimal.values()) : List.of(decimal));
        this.dates = new Readings<>(dateOrder == null ? List.of(DateOrder.values()) : List.of(dateOrder));
    }

    public String name() {
        return name;
    }

    public void keepAsText() {
        staysText = true;
    }

    public void keepAsId() {
        keepAsText();
        isId = true;
    }

    public void see(long line, String text) {
        if (text.isEmpty()) {
            return;
        }
        if (Spellings.isMissing(text)) {
            firstMissing = firstMissing == null ? new Cell(line, text) : firstMissing;
            return;
        }
        values++;
        numericLooking += Spellings.isMostlyDigits(text) ? 1 : 0;
        hasCommas = hasCommas || text.indexOf(',') >= 0;
        isBoolean = isBoolean && Spellings.isBoolean(text);
        if (asText != ValueKind.CHINESE) {
            asText = asText == null ? ValueKind.ofText(text) : asText.with(ValueKind.ofText(text));
        }
        if (!numbers.possible().isEmpty()) {
            numbers.see(line, withoutOwnCurrency(text));
        }
        dates.see(line, text);
    }

    public boolean isEmpty() {
        return values == 0 && firstMissing == null;
    }

    /** Stops the import if the values can be read in more than one way. */
    public ColumnType settle(Conventions file, Consumer<String> notes) {
        if (!mayHaveType()) {
            return ColumnType.text(isId ? ValueKind.CODE : Objects.requireNonNullElse(asText, ValueKind.TEXT));
        }
        ColumnType type = isBoolean ? ColumnType.BOOLEAN : numberOrDate(file);
        if (type == null) {
            if (2 * numericLooking > values) {
                Cell last = Collections.max(
                        List.of(numbers.misfit().orElseThrow(), dates.misfit().orElseThrow()),
                        Comparator.comparingLong(Cell::line));
                notes.accept("[" + name + "] stays text, because " + last + ".");
            }
            return ColumnType.text(requireNonNull(asText));
        }
        if (!currency.isEmpty()) {
            notes.accept("[" + name + "] is in " + currency + "; the sign is left out.");
        }
        if (firstMissing != null) {
            notes.accept("In [" + name + "], " + firstMissing + "; such marks are read as no value.");
        }
        return type;
    }

    /** Removes the notations that this column rules out. */
    void narrow(Set<Decimal> decimals, Set<DateOrder> orders) {
        if (mayHaveType() && !numbers.possible().isEmpty()) {
            decimals.retainAll(numbers.possible());
        }
        if (mayHaveType() && !dates.possible().isEmpty()) {
            orders.retainAll(dates.possible());
        }
    }

    boolean hasCommaInNumber() {
        return hasCommas && mayHaveType() && !numbers.possible().isEmpty();
    }

    /** Amounts in a second currency keep their sign, and so are no numbers. */
    private String withoutOwnCurrency(String text) {
        String sign = Spellings.currencyOf(text);
        if (sign.length() != 1 || !(currency.isEmpty() || currency.equals(sign))) {
            return text;
        }
        currency = sign;
        return Spellings.withoutCurrency(text);
    }

    private boolean mayHaveType() {
        return values > 0 && !staysText && !Spellings.namesAnId(name);
    }

    private @Nullable ColumnType numberOrDate(Conventions file) {
        if (!numbers.possible().isEmpty()) {
            Decimal decimal = choose(numbers, file.decimals(), "number", "--decimal");
            return new ColumnType(
                    numbers.hasFractions(decimal) ? ValueKind.FRACTION : ValueKind.WHOLE,
                    cell -> decimal.read(currency.isEmpty() ? cell : Spellings.withoutCurrency(cell)));
        }
        return dates.possible().isEmpty()
                ? null
                : new ColumnType(ValueKind.DATE, choose(dates, file.dateOrders(), "date", "--date-order"));
    }

    private <N extends Notation> N choose(Readings<N> readings, Set<N> habit, String what, String flag) {
        return readings.choose(habit).orElseThrow(() -> {
            Cell cell = readings.differenceAmong(readings.possible()).orElseThrow();
            String choices = readings.possible().stream()
                    .map(notation -> flag + " " + notation.toString().toLowerCase(Locale.ROOT) + " for "
                            + notation.read(cell.text()))
                    .collect(Collectors.joining(", "));
            return new ClientException("in [" + name + "], " + cell + ", which can be more than one " + what + ": give "
                    + choices + ", or --text '" + name + "'");
        });
    }
}
