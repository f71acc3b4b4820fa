package tidemark.cli.transfer.types;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Locale;
import tidemark.cli.client.ClientException;

/** How a column's cells become JSON values. */
public final class ColumnType {
    static final ColumnType BOOLEAN = new ColumnType(
            FieldType.of(ValueKind.BOOLEAN), cell -> Spellings.isBoolean(cell) ? cell.toLowerCase(Locale.ROOT) : null);

    private final FieldType field;
    private final Notation notation;

    ColumnType(FieldType field, Notation notation) {
        this.field = field;
        this.notation = notation;
    }

    static ColumnType text(ValueKind kind) {
        return new ColumnType(FieldType.of(kind), cell -> cell);
    }

    public FieldType field() {
        return field;
    }

    /** Whether the cell holds a word in place of the column's number or date. */
    public boolean isWord(String cell) {
        return field.hasWords() && !cell.isEmpty() && !Spellings.isMissing(cell) && notation.read(cell) == null;
    }

    /** A cell without a value makes no field. */
    public void write(String name, String cell, JsonGenerator json) throws IOException {
        String value = cell.isEmpty() ? null : notation.read(cell);
        if (value == null) {
            if (isWord(cell)) {
                json.writeStringField(name, cell);
            } else if (!cell.isEmpty() && !Spellings.isMissing(cell)) {
                throw new ClientException("the file changed while it was being imported");
            }
        } else if (field.kind().isNumber() || field.kind() == ValueKind.BOOLEAN) {
            json.writeFieldName(name);
            json.writeRawValue(value);
        } else {
            json.writeStringField(name, value);
        }
    }
}
