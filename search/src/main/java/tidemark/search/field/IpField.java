package tidemark.search.field;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.net.InetAddress;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.InetAddressPoint;
import org.apache.lucene.document.SortedSetDocValuesField;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.mapping.FieldType;

/** An {@code ip} field. A queried term may also be a CIDR block, such as {@code 10.0.0.0/8}. */
public final class IpField extends BytesField {

    IpField(FieldTraits traits) {
        super(traits);
    }

    @Override
    public String show(BytesRef value) {
        return InetAddresses.toAddrString(InetAddressPoint.decode(BytesRef.deepCopyOf(value).bytes));
    }

    @Override
    public BytesRef read(String shown) {
        return encoded(FieldType.Ip.parse(shown));
    }

    /** Returns the first and last address of a CIDR block, or the same address twice for a single address. */
    public static List<InetAddress> block(String text) {
        int slash = text.indexOf('/');
        InetAddress address = FieldType.Ip.parse(slash < 0 ? text : text.substring(0, slash));
        int width = address.getAddress().length * Byte.SIZE;
        Integer fixed = slash < 0 ? Integer.valueOf(width) : Ints.tryParse(text.substring(slash + 1));
        if (fixed == null || fixed < 0 || fixed > width) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Illegal prefix length in [" + text + "]: it must be between 0 and " + width);
        }
        byte[] first = InetAddressPoint.encode(address);
        byte[] last = first.clone();
        for (int bit = 0; bit < width - fixed; bit++) {
            int at = first.length - 1 - bit / Byte.SIZE;
            first[at] &= (byte) ~(1 << (bit % Byte.SIZE));
            last[at] |= (byte) (1 << (bit % Byte.SIZE));
        }
        return List.of(InetAddressPoint.decode(first), InetAddressPoint.decode(last));
    }

    @Override
    public Query termQuery(String value, DateOptions dates) {
        List<InetAddress> ends = block(value);
        return between(ends.getFirst(), ends.getLast());
    }

    @Override
    public Query termsQuery(List<String> values, DateOptions dates) {
        if (values.stream().anyMatch(value -> value.contains("/"))) {
            return super.termsQuery(values, dates);
        }
        return byIndexOrDocValues(
                () -> InetAddressPoint.newSetQuery(
                        name(), values.stream().map(FieldType.Ip::parse).toArray(InetAddress[]::new)),
                () -> SortedSetDocValuesField.newSlowSetQuery(
                        name(), values.stream().map(this::read).toList()));
    }

    @Override
    public Query rangeQuery(RangeBounds bounds, DateOptions dates) {
        InetAddress from = bounds.lower() == null ? InetAddressPoint.MIN_VALUE : FieldType.Ip.parse(bounds.lower());
        InetAddress to = bounds.upper() == null ? InetAddressPoint.MAX_VALUE : FieldType.Ip.parse(bounds.upper());
        try {
            return between(
                    bounds.lower() == null || bounds.includeLower() ? from : InetAddressPoint.nextUp(from),
                    bounds.upper() == null || bounds.includeUpper() ? to : InetAddressPoint.nextDown(to));
        } catch (ArithmeticException beyondTheLastAddress) {
            return MatchNoDocsQuery.INSTANCE;
        }
    }

    @Override
    public UnaryOperator<Object> sourceFormat(@Nullable String format) {
        refuseFormat(format);
        return value -> InetAddresses.toAddrString((InetAddress) value);
    }

    @Override
    void index(Object value, Document document, IgnoredFields ignored) {
        if (indexed()) {
            document.add(new InetAddressPoint(name(), (InetAddress) value));
        }
        if (hasDocValues()) {
            document.add(new SortedSetDocValuesField(name(), encoded((InetAddress) value)));
        }
    }

    private Query between(InetAddress from, InetAddress to) {
        return byIndexOrDocValues(
                () -> InetAddressPoint.newRangeQuery(name(), from, to),
                () -> SortedSetDocValuesField.newSlowRangeQuery(name(), encoded(from), encoded(to), true, true));
    }

    private static BytesRef encoded(InetAddress address) {
        return new BytesRef(InetAddressPoint.encode(address));
    }
}
