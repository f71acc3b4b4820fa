package tidemark.cli.transfer.types;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The notations that fit all the numbers, and all the dates, of a file. A set is empty if its columns disagree. */
public record Conventions(Set<Decimal> decimals, Set<DateOrder> dateOrders) {
    /**
     * Finds the file's notations. A comma-separated file with no commas in its numbers is taken to use the decimal
     * point.
     */
    public static Conventions of(List<Column> columns, boolean isCommaSeparated) {
        Set<Decimal> decimals = EnumSet.allOf(Decimal.class);
        Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
        columns.forEach(column -> column.narrow(decimals, orders));
        if (isCommaSeparated && decimals.size() > 1 && columns.stream().noneMatch(Column::hasCommaInNumber)) {
            decimals.remove(Decimal.COMMA);
        }
        return new Conventions(decimals, orders);
    }
}
