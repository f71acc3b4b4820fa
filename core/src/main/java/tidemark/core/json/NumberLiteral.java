package tidemark.core.json;

import java.math.BigInteger;

/** A JSON number as it was spelled, so that rewriting a document leaves {@code 1.10} and {@code 1e3} alone. */
public record NumberLiteral(String digits) {

    /** Returns the narrowest of Integer, Long and BigInteger for an integer, and a Double for any other number. */
    public Number value() {
        if (digits.chars().anyMatch(c -> c == '.' || c == 'e' || c == 'E')) {
            return Double.valueOf(digits);
        }
        BigInteger whole = new BigInteger(digits);
        if (whole.bitLength() < Integer.SIZE) {
            return whole.intValue();
        }
        if (whole.bitLength() < Long.SIZE) {
            return whole.longValue();
        }
        return whole;
    }

    @Override
    public String toString() {
        return digits;
    }
}
