package tidemark.server.transfer.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.core.json.Json;
import tidemark.server.transfer.types.Column;
import tidemark.server.transfer.types.ColumnType;
import tidemark.server.transfer.types.Conventions;
import tidemark.server.transfer.types.ValueKind;

/** The rows of a CSV or TSV file, each a flat document. */
final class TableDocuments implements Documents {
    private static final int NO_ID = -1;

    private final TableLayout layout;

    private final List<Column> columns;
    private final int idColumn;

    TableDocuments(TableLayout layout, ReadOptions options) {
        this.layout = layout;

        List<String> names = ColumnNames.of(layout.header().cells());
        this.idColumn = options.idField() == null
                ? names.indexOf(ColumnNames.ID)
                : ColumnNames.find(options.idField(), names, "--id-field");
        this.columns = names.stream()
                .map(name -> new Column(name, options.decimal(), options.dateOrder()))
                .toList();
        options.textColumns()
                .forEach(name ->
                        columns.get(ColumnNames.find(name, names, "--text")).keepAsText());
        if (idColumn != NO_ID) {
            columns.get(idColumn).keepAsId();
        }
    }

    @Override
    public void survey(RowReader text) throws IOException {
        layout.readRows(text, row -> {
            if (fault(row).isEmpty()) {
                for (int i = 0; i < columns.size(); i++) {
                    columns.get(i).see(row.line(), row.cell(i));
                }
            }
        });
    }

    @Override
    public Conversion settle(MappedFields mapped) {
        columns.stream()
                .filter(column -> mapped.isText(mapped.fieldFor(column.name())))
                .forEach(Column::keepAsText);
        Conventions conventions = Conventions.of(columns, layout.delimiter() == ',');
        List<String> notes = new ArrayList<>();
        if (!layout.titleLines().isEmpty()) {
            notes.add("The header is on line " + layout.header().line() + "; what stands above it is left out.");
        }
        Map<String, ValueKind> newFields = new LinkedHashMap<>();
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (column.isEmpty() || (i == idColumn && column.name().equals(ColumnNames.ID))) {
                continue;
            }
            String name = mapped.fieldFor(column.name());
            ColumnType type = column.settle(conventions, notes::add);
            fields.add(new Field(i, name, type));
            mapped.warning(name, type.kind()).ifPresent(notes::add);
            if (mapped.wants(name)) {
                newFields.put(name, type.kind());
            }
        }
        return new Conversion(
                newFields, notes, (text, each) -> layout.readRows(text, row -> each.accept(convert(row, fields))));
    }

    private record Field(int column, String name, ColumnType type) {}

    private Optional<String> fault(TableRow row) {
        return layout.misfit(row)
                .or(() -> idColumn != NO_ID && row.cell(idColumn).isEmpty()
                        ? Optional.of("its id, [" + columns.get(idColumn).name() + "], is empty")
                        : Optional.empty());
    }

    private Row convert(TableRow row, List<Field> fields) {
        Optional<String> fault = fault(row);
        if (fault.isPresent()) {
            return new Row.Rejected(row.line(), fault.get());
        }
        byte[] source = Json.write(json -> {
            json.writeStartObject();
            for (Field field : fields) {
                field.type().write(field.name(), row.cell(field.column()), json);
            }
            json.writeEndObject();
        });
        return new Row.Document(row.line(), idColumn == NO_ID ? null : row.cell(idColumn), null, source);
    }
}
