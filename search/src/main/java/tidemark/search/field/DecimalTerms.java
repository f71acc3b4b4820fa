package tidemark.search.field;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.lucene.util.BytesRef;

/**
 * Encodes decimals as terms that sort in numeric order: one byte for the sign, two for the exponent, the digits, and a
 * zero byte. For a negative number, all bytes but the sign are inverted.
 */
final class DecimalTerms {
    private static final byte NEGATIVE = 0;
    private static final byte POSITIVE = 2;
    private static final int HEADER_BYTES = 1 + Short.BYTES;

    /** Sorts after every negative number and before every positive one. */
    static final BytesRef BETWEEN_SIGNS = new BytesRef(new byte[] {1});

    private DecimalTerms() {}

    /** Encodes a number, whose magnitude must be at least 1. */
    static BytesRef encode(BigDecimal number) {
        BigDecimal magnitude = number.abs().stripTrailingZeros();
        byte[] digits = magnitude.unscaledValue().toString().getBytes(StandardCharsets.US_ASCII);
        byte[] term = ByteBuffer.allocate(HEADER_BYTES + digits.length + 1)
                .put(number.signum() < 0 ? NEGATIVE : POSITIVE)
                .putShort((short) (digits.length - magnitude.scale()))
                .put(digits)
                .array();
        invertIfNegative(term);
        return new BytesRef(term);
    }

    static BigDecimal decode(BytesRef encoded) {
        byte[] term = Arrays.copyOfRange(encoded.bytes, encoded.offset, encoded.offset + encoded.length);
        invertIfNegative(term);
        String digits = new String(term, HEADER_BYTES, term.length - HEADER_BYTES - 1, StandardCharsets.US_ASCII);
        BigDecimal magnitude = new BigDecimal(
                new BigInteger(digits), digits.length() - ByteBuffer.wrap(term).getShort(1));
        return term[0] == NEGATIVE ? magnitude.negate() : magnitude;
    }

    private static void invertIfNegative(byte[] term) {
        for (int i = 1; term[0] == NEGATIVE && i < term.length; i++) {
            term[i] = (byte) ~term[i];
        }
    }
}
