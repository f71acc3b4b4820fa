package tidemark.search.field;

import java.util.Base64;
import java.util.function.UnaryOperator;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.SortedSetDocValuesField;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import tidemark.core.mapping.FieldType;

/** A {@code binary} field. It cannot be searched, but with doc values it can be sorted and aggregated. */
public final class BinaryField extends BytesField {

    BinaryField(FieldTraits traits) {
        super(traits);
    }

    @Override
    public boolean searchable() {
        return false;
    }

    @Override
    public String show(BytesRef value) {
        return Base64.getEncoder().encodeToString(BytesRef.deepCopyOf(value).bytes);
    }

    @Override
    public BytesRef read(String shown) {
        return new BytesRef(FieldType.Binary.parse(shown));
    }

    @Override
    public UnaryOperator<Object> sourceFormat(@Nullable String format) {
        refuseFormat(format);
        return value -> Base64.getEncoder().encodeToString((byte[]) value);
    }

    @Override
    void index(Object value, Document document, IgnoredFields ignored) {
        BytesRef bytes = new BytesRef((byte[]) value);
        if (hasDocValues() && bytes.length > FieldType.Keyword.MAX_BYTES) {
            ignored.add(name());
        } else if (hasDocValues()) {
            document.add(new SortedSetDocValuesField(name(), bytes));
        }
    }
}
