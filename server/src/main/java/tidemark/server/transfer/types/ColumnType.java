package tidemark.server.transfer.types;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Locale;
import tidemark.server.client.ClientException;

/** How a column's cells become JSON values. */
public final class ColumnType {
    static final ColumnType BOOLEAN =
            new ColumnType(ValueKind.BOOLEAN, cell -> Spellings.isBoolean(cell) ? cell.toLowerCase(Locale.ROOT) : null);

    private final ValueKind kind;
    private final Notation notation;

    ColumnType(ValueKind kind, Notation notation) {
        this.kind = kind;
        this.notation = notation;
    }

    static ColumnType text(ValueKind kind) {
        return new ColumnType(kind, cell -> cell);
    }

    public ValueKind kind() {
        return kind;
    }

    /** A cell without a value makes no field. */
    public void write(String field, String cell, JsonGenerator json) throws IOException {
        String value = cell.isEmpty() ? null : notation.read(cell);
        if (value == null) {
            if (!cell.isEmpty() && !Spellings.isMissing(cell)) {
                throw new ClientException("the file changed while it was being imported");
            }
        } else if (kind.isNumber() || kind == ValueKind.BOOLEAN) {
            json.writeFieldName(field);
            json.writeRawValue(value);
        } else {
            json.writeStringField(field, value);
        }
    }
}
