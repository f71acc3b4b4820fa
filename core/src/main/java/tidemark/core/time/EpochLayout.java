package tidemark.core.time;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats {@code epoch_millis} and {@code epoch_second}, which may have a fraction. */
enum EpochLayout implements DateLayout {
    MILLIS(6),
    SECONDS(9);

    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}(?:\\.\\d{0,9})?");
    private static final BigInteger NANOS_PER_SECOND = BigInteger.TEN.pow(9);

    /** How many decimal places of the unit make a nanosecond. */
    private final int places;

    EpochLayout(int places) {
        this.places = places;
    }

    @Override
    public @Nullable Instant parse(String text, ZoneId zone, boolean roundUp) {
        if (!NUMBER.matcher(text).matches()) {
            return null;
        }
        BigDecimal count = new BigDecimal(text);
        BigInteger nanos = count.movePointRight(places).toBigInteger();
        if (roundUp && count.scale() == 0) {
            nanos = nanos.add(BigInteger.TEN.pow(places)).subtract(BigInteger.ONE);
        }
        BigInteger[] split = nanos.divideAndRemainder(NANOS_PER_SECOND);
        boolean fits = split[0].abs().compareTo(BigInteger.valueOf(Instant.MAX.getEpochSecond())) < 0;
        return fits ? Instant.ofEpochSecond(split[0].longValue(), split[1].longValue()) : null;
    }

    @Override
    public String print(Instant instant, ZoneId zone) {
        return BigDecimal.valueOf(instant.getEpochSecond())
                .movePointRight(9)
                .add(BigDecimal.valueOf(instant.getNano()))
                .movePointLeft(places)
                .stripTrailingZeros()
                .toPlainString();
    }
}
