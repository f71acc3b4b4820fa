package tidemark.api.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import java.util.Arrays;
import java.util.List;
import tidemark.cluster.exec.DocumentName;
import tidemark.cluster.exec.ExecRequest;
import tidemark.cluster.transaction.TransactionService;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.RedisArguments;
import tidemark.core.keys.RedisException;

/** Recognizes keys of the form {@code _doc:INDEX:ID}, which refer to documents in every Redis database. */
final class DocumentKeys {
    private static final byte[] PREFIX = "_doc:".getBytes(UTF_8);

    private DocumentKeys() {}

    static boolean isDocument(byte[] key) {
        return key.length >= PREFIX.length && Arrays.equals(key, 0, PREFIX.length, PREFIX, 0, PREFIX.length);
    }

    /** Parses a document's key. An index name cannot contain a colon, but an id can. */
    static DocumentName nameOf(byte[] key) {
        List<String> parts = Splitter.on(':').limit(3).splitToList(new String(key, UTF_8));
        if (!isDocument(key) || parts.size() < 3 || parts.contains("") || !Utf8.isWellFormed(key)) {
            throw RedisException.error("'" + RedisArguments.shown(key)
                    + "' is not the key of a document, which is _doc:INDEX:ID in UTF-8");
        }
        return new DocumentName(parts.get(1), parts.get(2));
    }

    static ParsedCommand interpret(DocumentVerb verb, List<byte[]> arguments) {
        DocumentCommand command = new DocumentCommand(verb, arguments.subList(1, arguments.size()));
        return new ParsedCommand.OnDocument(new ExecRequest.OnDocument(nameOf(arguments.getFirst()), command));
    }

    static ParsedCommand interpret(KeyCommand command) {
        if (command.verb().keys().among(command.arguments()).stream().noneMatch(DocumentKeys::isDocument)) {
            return new ParsedCommand.OnKeys(command);
        }
        return switch (command.verb()) {
            case DEL, UNLINK -> split(command, DocumentVerb.DEL);
            case EXISTS -> split(command, DocumentVerb.EXISTS);
            default -> new ParsedCommand.Local(() -> RedisException.wrongType().reply());
        };
    }

    private static ParsedCommand split(KeyCommand command, DocumentVerb verb) {
        List<ParsedCommand> parts = command.arguments().stream()
                .map(key -> isDocument(key)
                        ? interpret(verb, List.of(key))
                        : new ParsedCommand.OnKeys(new KeyCommand(command.database(), command.verb(), List.of(key))))
                .toList();
        if (parts.size() > TransactionService.MAX_OPERATIONS) {
            throw RedisException.error(
                    "a command that names documents may have at most " + TransactionService.MAX_OPERATIONS + " keys");
        }
        return parts.size() == 1 ? parts.getFirst() : new ParsedCommand.Sum(parts);
    }
}
