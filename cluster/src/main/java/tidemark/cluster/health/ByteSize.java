package tidemark.cluster.health;

import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** A number of bytes that prints in a readable form, such as {@code 4.5kb}. */
public record ByteSize(long bytes) {
    private static final List<String> UNITS = List.of("b", "kb", "mb", "gb", "tb", "pb");

    @Override
    public String toString() {
        int unit = Math.min(UNITS.size() - 1, LongMath.log2(Math.max(1, bytes), RoundingMode.DOWN) / 10);
        BigDecimal amount =
                BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(1L << (10 * unit)), 1, RoundingMode.DOWN);
        return amount.stripTrailingZeros().toPlainString() + UNITS.get(unit);
    }
}
