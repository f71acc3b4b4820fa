package tidemark.server.transfer.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.Spelling;
import tidemark.core.json.Json;
import tidemark.server.client.ClientException;
import tidemark.server.transfer.types.JsonFields;
import tidemark.server.transfer.types.ValueKind;

/** The objects of a JSON or NDJSON file. Sources go in as they are written; only their mapping is chosen. */
final class JsonDocuments implements Documents {
    private static final String SOURCE = "_source";
    private static final String ROUTING = "_routing";

    private final JsonLayout layout;
    private final @Nullable String idField;
    private final JsonFields fields = new JsonFields();
    private long count;
    private boolean firstHoldsAList;

    JsonDocuments(JsonLayout layout, @Nullable String idField) {
        this.layout = layout;
        this.idField = idField;
    }

    @Override
    public void survey(RowReader text) throws IOException {
        layout.read(text, (line, value) -> {
            if (convert(line, value, null) instanceof Row.Document document) {
                JsonNode source = Json.parse(document.source());
                fields.see(source);
                if (++count == 1) {
                    firstHoldsAList = source.valueStream()
                            .anyMatch(member -> member.path(1).isObject());
                }
            }
        });
    }

    @Override
    public Conversion settle(MappedFields mapped) {
        Map<String, ValueKind> kinds = fields.kinds(idField);
        if (idField != null && !kinds.containsKey(idField)) {
            throw new ClientException(
                    "--id-field: no document has a field [" + idField + "]" + Spelling.hint(idField, kinds.keySet()));
        }
        List<String> notes = new ArrayList<>();
        if (count == 1 && firstHoldsAList) {
            notes.add(
                    "The file is one object, and so one document. If a list inside it holds the rows, save that list alone.");
        }
        kinds.forEach((name, kind) -> mapped.warning(name, kind).ifPresent(notes::add));
        Map<String, ValueKind> newFields = Maps.filterKeys(kinds, mapped::wants);
        newFields.keySet().stream()
                .filter(fields::hidesNumbersOrDates)
                .forEach(
                        name -> notes.add(
                                "[" + name
                                        + "] holds numbers or dates in quotes, and stays text. For another type, map it before the import."));
        return new Conversion(
                newFields,
                notes,
                (text, each) -> layout.read(text, (line, value) -> each.accept(convert(line, value, idField))));
    }

    /** An object with a {@code _source} is a line of an export, or a hit of a search: no document can have that field. */
    private static Row convert(long line, byte[] value, @Nullable String idField) {
        try {
            RawObject object = RawObject.of(value);
            boolean isWrapped = object.has(SOURCE);
            RawObject source = isWrapped ? object.object(SOURCE) : object;
            String id = null;
            if (idField != null) {
                id = textAt(source, idField);
            } else if (isWrapped && object.has(ColumnNames.ID)) {
                id = textAt(object, ColumnNames.ID);
            }
            String routing = isWrapped && object.has(ROUTING) ? textAt(object, ROUTING) : null;
            return new Row.Document(line, id, routing, isWrapped ? object.onOneLine(SOURCE) : value);
        } catch (JsonProcessingException e) {
            return new Row.Rejected(line, JsonLayout.complaint(e));
        } catch (IOException e) {
            return new Row.Rejected(line, String.valueOf(e.getMessage()));
        }
    }

    private static String textAt(RawObject object, String path) throws IOException {
        int dot = path.indexOf('.');
        if (!object.has(path) && dot > 0 && object.has(path.substring(0, dot))) {
            return textAt(object.object(path.substring(0, dot)), path.substring(dot + 1));
        }
        JsonNode value = object.has(path) ? object.tree(path) : Json.object();
        if (!(value.isTextual() || value.isIntegralNumber()) || value.asText().isEmpty()) {
            throw new IOException("[" + path + "] is missing, or is neither a text nor a whole number");
        }
        return value.asText();
    }
}
