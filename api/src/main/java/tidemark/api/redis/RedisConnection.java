package tidemark.api.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import tidemark.api.redis.CommandSpec.Control;
import tidemark.api.redis.wire.ClientOutputBuffer;
import tidemark.api.redis.wire.ProtocolException;
import tidemark.api.redis.wire.RequestReader;
import tidemark.api.redis.wire.RequestReader.Limits;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.KeyVerb;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;

/**
 * Serves one Redis client on one thread. It collects commands for as long as more have arrived, and then runs them
 * together.
 */
final class RedisConnection {
    private static final Set<String> NEED_NO_LOGIN = ImmutableSet.of("auth", "hello", "quit", "reset");

    private final RedisClientState client;
    private final RedisContext context;
    private final ClientOutputBuffer output;
    private final CommandMemory heap;
    private final CommandPipeline pipeline;
    private final TransactionCommands transactions;
    private boolean quit;

    /** Creates a connection. {@code disconnect} is called if the client stalls while others need its memory. */
    RedisConnection(RedisClientState client, RedisContext context, ClientOutputBuffer output, Runnable disconnect) {
        this.client = client;
        this.context = context;
        this.output = output;
        this.heap = new CommandMemory(context.heap(), disconnect);
        this.pipeline = new CommandPipeline(context, output, client);
        this.transactions = new TransactionCommands(client, context.documents(), pipeline, heap);
    }

    void serve(InputStream in) throws IOException {
        try (heap) {
            handleAll(new RequestReader(in, this::answerAll, heap));
            answerAll();
        }
    }

    private void handleAll(RequestReader reader) throws IOException {
        try {
            while (!quit) {
                RequestReader.Request request =
                        reader.next(context.admits(client) ? Limits.FULL : Limits.BEFORE_AUTHENTICATION);
                if (request.isWhole()) {
                    handle(request.words());
                } else {
                    refuseForLackOfRoom(request.words());
                }
            }
        } catch (ProtocolException e) {
            pipeline.add(e.reply());
        }
    }

    private void answerAll() throws IOException {
        pipeline.drain();
        heap.settle(transactions.weight());
        if (context.admits(client)) {
            output.awaitRoom();
            output.send();
        } else {
            // An unauthenticated client that reads nothing must not be able to fill the heap with error replies.
            output.sendAndWait();
        }
    }

    private void handle(List<byte[]> words) throws IOException {
        try {
            CommandSpec spec = CommandTable.find(words);
            if (!spec.takes(words.size())) {
                refuseArity(spec);
            } else if (context.admits(client) || NEED_NO_LOGIN.contains(spec.name())) {
                dispatch(spec, spec.argumentsAmong(words));
            } else {
                throw new RedisException("NOAUTH Authentication required.");
            }
        } catch (RedisException refusal) {
            transactions.refuse(refusal);
        }
    }

    private void refuseForLackOfRoom(List<byte[]> name) {
        if (!name.isEmpty() && Ascii.equalsIgnoreCase(new String(name.getFirst(), ISO_8859_1), "watch")) {
            transactions.failWatch();
        }
        transactions.refuse(CommandMemory.noRoom());
    }

    private void refuseArity(CommandSpec spec) {
        if (spec.handling() != Control.EXEC) {
            throw RedisException.arity(spec.name());
        }
        transactions.forget(new RedisReply.Failed(
                "EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' command"));
    }

    private void dispatch(CommandSpec spec, List<byte[]> arguments) throws IOException {
        switch (spec.handling()) {
            case Control control -> runControl(control, arguments);
            case CommandSpec.Family() -> throw RedisException.arity(spec.name());
            case CommandSpec.OnKeys(KeyVerb verb) ->
                transactions.submit(
                        DocumentKeys.interpret(new KeyCommand(transactions.database(), verb, arguments)), arguments);
            case CommandSpec.OnDocument(DocumentVerb verb) ->
                transactions.submit(DocumentKeys.interpret(verb, arguments), arguments);
            case CommandSpec.Local local -> {
                transactions.submit(new ParsedCommand.Local(() -> run(local, arguments)), arguments);
                if (spec.name().equals("select")) {
                    ConnectionCommands.database(arguments.getFirst()).ifPresent(transactions::expectSelect);
                }
            }
        }
    }

    private void runControl(Control control, List<byte[]> arguments) throws IOException {
        switch (control) {
            case MULTI -> transactions.multi();
            case EXEC -> transactions.exec();
            case DISCARD -> transactions.discard();
            case WATCH -> transactions.watch(arguments);
            case UNWATCH -> transactions.unwatch();
            case RESET -> {
                pipeline.drain();
                client.reset();
                transactions.forget(new RedisReply.Status("RESET"));
            }
            case QUIT -> {
                quit = true;
                pipeline.add(RedisReply.OK);
            }
        }
    }

    private RedisReply run(CommandSpec.Local local, List<byte[]> arguments) {
        try {
            return local.run().apply(new LocalCommandCall(client, context, arguments));
        } catch (RedisException e) {
            return e.reply();
        }
    }
}
