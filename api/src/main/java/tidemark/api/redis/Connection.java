package tidemark.api.redis;

import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import tidemark.api.redis.Signature.Control;
import tidemark.api.redis.wire.Outbox;
import tidemark.api.redis.wire.ProtocolException;
import tidemark.api.redis.wire.RequestReader;
import tidemark.core.keys.CommandException;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.Reply;
import tidemark.core.keys.Verb;

/**
 * One client's conversation, on one thread. Commands on keys gather for as long as more have arrived, and then go to the
 * log together. Nothing of a transaction leaves this node before its EXEC.
 */
final class Connection {
    private static final Reply QUEUED = new Reply.Status("QUEUED");
    private static final Set<String> NEED_NO_LOGIN = ImmutableSet.of("auth", "hello", "quit", "reset");

    private final Client client;
    private final Surroundings surroundings;
    private final Outbox outbox;
    private final Pipeline pipeline;
    private Multi multi = new Multi();
    private boolean quit;

    Connection(Client client, Surroundings surroundings, Outbox outbox) {
        this.client = client;
        this.surroundings = surroundings;
        this.outbox = outbox;
        this.pipeline = new Pipeline(surroundings.keys(), reply -> outbox.add(reply, client.protocol()));
    }

    void serve(InputStream in) throws IOException {
        RequestReader reader = new RequestReader(in, this::answerAll);
        try {
            while (!quit) {
                handle(reader.next(
                        surroundings.admits(client)
                                ? RequestReader.Limits.FULL
                                : RequestReader.Limits.BEFORE_AUTHENTICATION));
            }
        } catch (ProtocolException e) {
            pipeline.add(e.reply());
        }
        answerAll();
    }

    private void answerAll() throws IOException {
        pipeline.drain();
        outbox.send();
    }

    private void handle(List<byte[]> words) throws IOException {
        try {
            Signature row = CommandTable.find(words);
            if (!row.takes(words.size())) {
                throw wrongArity(row);
            }
            if (!surroundings.admits(client) && !NEED_NO_LOGIN.contains(row.name())) {
                throw new CommandException("NOAUTH Authentication required.");
            }
            dispatch(row, row.argumentsAmong(words));
        } catch (CommandException refusal) {
            multi.refuse();
            pipeline.add(refusal.reply());
        }
    }

    private CommandException wrongArity(Signature row) {
        if (row.handling() != Control.EXEC) {
            return CommandException.arity(row.name());
        }
        multi = new Multi();
        return new CommandException(
                "EXECABORT Transaction discarded because of: wrong number of arguments for 'exec' command");
    }

    private void dispatch(Signature row, List<byte[]> arguments) throws IOException {
        switch (row.handling()) {
            case Control control -> steer(control, arguments);
            case Signature.Family() -> throw CommandException.arity(row.name());
            case Signature.OnKeys(Verb verb)
            when multi.isOpen() ->
                queue(new Queued.OnKeys(new KeyCommand(multi.database(), verb, arguments)), arguments);
            case Signature.OnKeys(Verb verb) ->
                pipeline.add(new KeyCommand(client.database(), verb, arguments), reply -> reply);
            case Signature.Local local
            when multi.isOpen() -> {
                queue(new Queued.Local(() -> run(local, arguments)), arguments);
                if (row.name().equals("select")) {
                    ConnectionCommands.database(arguments.getFirst()).ifPresent(multi::select);
                }
            }
            case Signature.Local local -> {
                // It may change the protocol, in which earlier replies must not be written.
                pipeline.drain();
                pipeline.add(run(local, arguments));
            }
        }
    }

    /** A misplaced MULTI or WATCH is an error, but unlike all others does not spoil the transaction. */
    private void steer(Control control, List<byte[]> arguments) throws IOException {
        switch (control) {
            case MULTI -> {
                if (multi.isOpen()) {
                    complain("MULTI calls can not be nested");
                } else {
                    multi.open(client.database());
                    pipeline.add(Reply.OK);
                }
            }
            case WATCH -> {
                if (multi.isOpen()) {
                    complain("WATCH inside MULTI is not allowed");
                } else {
                    watch(new KeyCommand(client.database(), Verb.WATCH, arguments));
                }
            }
            case UNWATCH -> {
                if (multi.isOpen()) {
                    queue(new Queued.Local(() -> Reply.OK), arguments);
                } else {
                    startAfresh(Reply.OK);
                }
            }
            case EXEC -> exec(requireOpen(control));
            case DISCARD -> {
                requireOpen(control);
                startAfresh(Reply.OK);
            }
            case RESET -> {
                pipeline.drain();
                client.reset();
                startAfresh(new Reply.Status("RESET"));
            }
            case QUIT -> {
                quit = true;
                pipeline.add(Reply.OK);
            }
        }
    }

    private void watch(KeyCommand watch) throws IOException {
        multi.beginWatch(watch.keys());
        pipeline.add(watch, reply -> {
            if (!(reply instanceof Reply.Whole(long position))) {
                return reply;
            }
            multi.confirmWatch(watch.keys(), position);
            return Reply.OK;
        });
        pipeline.drain();
    }

    private void exec(Multi ending) throws IOException {
        multi = new Multi();
        if (ending.isRefused()) {
            pipeline.add(new Reply.Failed("EXECABORT Transaction discarded because of previous errors."));
        } else if (ending.hasFailedWatch()) {
            pipeline.add(new Reply.NilArray());
        } else {
            pipeline.add(ending.batch(), ending::finish);
            if (!ending.hasOnlyKeyCommands()) {
                // The next command must find what these have done to the connection.
                pipeline.drain();
            }
        }
    }

    @CanIgnoreReturnValue
    private Multi requireOpen(Control control) {
        if (!multi.isOpen()) {
            throw CommandException.error(control + " without MULTI");
        }
        return multi;
    }

    private void queue(Queued command, List<byte[]> arguments) {
        multi.add(command, arguments);
        pipeline.add(QUEUED);
    }

    private Reply run(Signature.Local local, List<byte[]> arguments) {
        try {
            return local.run().apply(new LocalCall(client, surroundings, arguments));
        } catch (CommandException e) {
            return e.reply();
        }
    }

    private void startAfresh(Reply reply) {
        multi = new Multi();
        pipeline.add(reply);
    }

    private void complain(String reason) {
        pipeline.add(CommandException.error(reason).reply());
    }
}
