package tidemark.api.redis;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tidemark.core.keys.CommandException;
import tidemark.core.keys.Reply;
import tidemark.core.keys.Verb;

/** What {@code COMMAND} tells of the command table. */
final class CommandDescriptions {
    private static final Reply NONE = Reply.array(List.of());

    private CommandDescriptions() {}

    static Reply info(LocalCall call) {
        Stream<Optional<Signature>> rows = call.count() == 0
                ? CommandTable.commands().map(Optional::of)
                : call.arguments().stream().map(CommandTable::named);
        return Reply.array(
                rows.map(row -> row.map(CommandDescriptions::describe).orElse(Reply.NIL))
                        .toList());
    }

    static Reply keys(LocalCall call) {
        Signature row = CommandTable.named(call.bytes(0))
                .orElseThrow(() -> CommandException.error("Invalid command specified"));
        if (row.keys() == Verb.Keys.ALL) {
            throw CommandException.error("The command has no key arguments");
        }
        if (!row.takes(call.count())) {
            throw CommandException.error("Invalid number of arguments specified for command");
        }
        return Reply.strings(Reply.Shape.ARRAY, row.keys().among(row.argumentsAmong(call.arguments())));
    }

    private static Reply describe(Signature row) {
        Verb.Keys keys = row.keys();
        List<Reply> flags = row.access().stream()
                .<Reply>map(access -> new Reply.Status(access == Verb.Access.READ ? "readonly" : "write"))
                .toList();
        // The last four are its ACL categories, tips, key specifications and subcommands.
        return Reply.array(List.of(
                Reply.of(row.name()),
                Reply.of(row.arity()),
                new Reply.Many(Reply.Shape.SET, flags),
                Reply.of(keys.first()),
                Reply.of(keys.last()),
                Reply.of(keys.step()),
                NONE,
                NONE,
                NONE,
                NONE));
    }
}
