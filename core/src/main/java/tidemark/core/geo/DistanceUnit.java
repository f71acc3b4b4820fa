package tidemark.core.geo;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import tidemark.core.error.ErrorType;

/** The units that a distance may be written in. */
public enum DistanceUnit {
    MILLIMETERS(0.001, "mm", "millimeters"),
    CENTIMETERS(0.01, "cm", "centimeters"),
    METERS(1, "m", "meters"),
    KILOMETERS(1000, "km", "kilometers"),
    INCHES(0.0254, "in", "inch"),
    FEET(0.3048, "ft", "feet"),
    YARDS(0.9144, "yd", "yards"),
    MILES(1609.344, "mi", "miles"),
    NAUTICAL_MILES(1852, "NM", "nmi", "nauticalmiles");

    private static final CharMatcher LETTERS = CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));

    private final double meters;
    private final ImmutableSet<String> names;

    DistanceUnit(double meters, String... names) {
        this.meters = meters;
        this.names = ImmutableSet.copyOf(names);
    }

    public static DistanceUnit named(String name) {
        return Arrays.stream(values())
                .filter(unit -> unit.names.contains(name))
                .findFirst()
                .orElseThrow(() -> ErrorType.ILLEGAL_ARGUMENT.exception("No distance unit match [" + name + "]"));
    }

    /** Returns the length of this unit in meters. */
    public double meters() {
        return meters;
    }

    /** Converts a distance such as {@code 5km} to meters. A number without a unit is in this unit. */
    public double parseToMeters(String distance) {
        String number = LETTERS.trimTrailingFrom(distance);
        Double amount = Doubles.tryParse(number.strip());
        if (amount == null || !Double.isFinite(amount)) {
            throw ErrorType.PARSE.exception("failed to parse distance [" + distance + "]");
        }
        return amount * (number.equals(distance) ? this : named(distance.substring(number.length()))).meters;
    }
}
