package tidemark.cli.transfer;

import com.google.common.base.Strings;
import com.google.common.hash.HashCode;
import java.io.IOException;
import java.util.Locale;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.NodeClient;
import tidemark.cli.client.ProgressMeter;
import tidemark.cli.client.Terminal;
import tidemark.cli.transfer.read.DocumentFileReader;
import tidemark.cli.transfer.read.ImportPlan;
import tidemark.cli.transfer.read.MappedFields;
import tidemark.cli.transfer.read.ReadOptions;
import tidemark.cli.transfer.read.TextFile;

/**
 * Imports a file in two passes. The first infers the field types, which are then mapped, and the second writes the
 * rows.
 */
public record FileImporter(NodeClient node, Terminal terminal, String index) {
    /** Runs the import, and returns the number of rows that were rejected. */
    public long run(TextFile file, ReadOptions options) throws IOException {
        DocumentFileReader documents = DocumentFileReader.in(file, options);
        TargetIndex target = new TargetIndex(node, index);
        // The node is called first, so that a wrong address or password is reported before the whole file is read.
        MappedFields mapped = target.fields();
        HashCode content;
        try (ProgressMeter meter = terminal.meter("Reading", file.size(), ProgressMeter.Unit.BYTES)) {
            content = file.read(meter, documents::survey);
        }
        ImportPlan conversion = documents.resolve(mapped);
        if (target.create()) {
            // A template may have mapped some of the fields.
            conversion = documents.resolve(target.fields());
        }
        target.add(conversion.newFields());
        show(conversion);
        try (DuplicateIdFinder ids = new DuplicateIdFinder()) {
            long rejected = write(file, conversion, content, target, ids);
            report(ids.find());
            return rejected;
        }
    }

    private void show(ImportPlan conversion) {
        conversion.notes().forEach(terminal::say);
        if (!conversion.newFields().isEmpty()) {
            terminal.say("Mapping of [" + index + "]:");
            conversion
                    .newFields()
                    .forEach((name, type) ->
                            terminal.say("  " + Strings.padEnd(name, 23, ' ') + " " + type.description()));
        }
    }

    private long write(
            TextFile file, ImportPlan conversion, HashCode content, TargetIndex target, DuplicateIdFinder ids)
            throws IOException {
        BulkWriter writer = new BulkWriter(node, terminal, index, content, ids);
        try (ProgressMeter meter = terminal.meter("Writing", file.size(), ProgressMeter.Unit.BYTES)) {
            if (!file.read(meter, text -> conversion.rows().read(text, writer::add))
                    .equals(content)) {
                throw new ClientException(file.path() + " changed while it was being imported");
            }
            writer.finish();
        }
        terminal.say(String.format(
                Locale.ROOT,
                "Rows imported: %,d. Rejected: %,d. Documents now in [%s]: %,d.",
                writer.written(),
                writer.rejected(),
                index,
                target.refreshAndCount()));
        return writer.rejected();
    }

    private void report(DuplicateIdFinder.Found repeats) {
        for (DuplicateIdFinder.Repeat repeat : repeats.first()) {
            terminal.warn("line " + repeat.line() + ": replaced the row of line " + repeat.earlierLine()
                    + ", which has the same id");
        }
        if (repeats.count() > 0) {
            terminal.say(
                    String.format(Locale.ROOT, "Rows replaced by a later one with the same id: %,d.", repeats.count()));
        }
    }
}
