package tidemark.cli.transfer.types;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Locale;
import tidemark.cli.client.ClientException;

/** The inferred type of a column, which converts its cells to JSON values. */
public final class ColumnType {
    static final ColumnType BOOLEAN = new ColumnType(
            InferredMapping.of(ValueKind.BOOLEAN),
            cell -> CellPatterns.isBoolean(cell) ? cell.toLowerCase(Locale.ROOT) : null);

    private final InferredMapping field;
    private final Notation notation;

    ColumnType(InferredMapping field, Notation notation) {
        this.field = field;
        this.notation = notation;
    }

    static ColumnType text(ValueKind kind) {
        return new ColumnType(InferredMapping.of(kind), cell -> cell);
    }

    public InferredMapping field() {
        return field;
    }

    /** Returns whether the cell holds a word in place of the column's number or date. */
    public boolean isWord(String cell) {
        return field.hasWords() && !cell.isEmpty() && !CellPatterns.isMissing(cell) && notation.read(cell) == null;
    }

    /** Writes a cell as a field, or nothing if the cell has no value. */
    public void write(String name, String cell, JsonGenerator json) throws IOException {
        String value = cell.isEmpty() ? null : notation.read(cell);
        if (value == null) {
            if (isWord(cell)) {
                json.writeStringField(name, cell);
            } else if (!cell.isEmpty() && !CellPatterns.isMissing(cell)) {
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
