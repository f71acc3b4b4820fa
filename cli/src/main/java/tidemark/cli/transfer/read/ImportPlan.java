package tidemark.cli.transfer.read;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tidemark.cli.transfer.types.InferredMapping;

/**
 * Says how to import a file once its types are known: which fields to map, and how to read its rows.
 *
 * @param newFields those that the index has yet to map, in the file's order
 * @param notes what the user should know about how the file is read
 */
public record ImportPlan(Map<String, InferredMapping> newFields, List<String> notes, Rows rows) {
    @FunctionalInterface
    public interface Rows {
        void read(RowLimitReader text, Consumer<ImportRow> each) throws IOException;
    }
}
