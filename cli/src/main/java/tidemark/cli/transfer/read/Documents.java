package tidemark.cli.transfer.read;

import java.io.IOException;
import tidemark.cli.client.ClientException;

/** The documents in a file of one format. They are surveyed in full before any is converted. */
public sealed interface Documents permits TableDocuments, JsonDocuments {
    /** The file's name tells its format, and failing that its first character. */
    static Documents in(TextFile file, ReadOptions options) throws IOException {
        String head = file.head();
        if (head.isBlank()) {
            throw new ClientException(file.path() + " is empty");
        }
        String start = head.stripLeading();
        boolean isJson = !file.hasExtension("csv", "tsv")
                && (file.hasExtension("json", "ndjson", "jsonl") || start.startsWith("{") || start.startsWith("["));
        if (!isJson) {
            return new TableDocuments(TableLayout.find(head, options), options);
        }
        if (options.describeATable()) {
            throw new ClientException(
                    file.path()
                            + " is JSON, which takes none of --delimiter, --header-line, --decimal, --date-order, --century-start and --keep-totals");
        }
        boolean isNamedForLines = file.hasExtension("ndjson", "jsonl");
        return new JsonDocuments(
                JsonLayout.find(start, isNamedForLines), start.startsWith("{") && !isNamedForLines, options);
    }

    void survey(RowReader text) throws IOException;

    /** Stops the import if the file can be read in more than one way. */
    Conversion settle(MappedFields mapped);
}
