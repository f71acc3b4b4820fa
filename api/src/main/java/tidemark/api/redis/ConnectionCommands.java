package tidemark.api.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import tidemark.api.redis.wire.Protocol;
import tidemark.core.keys.CommandException;
import tidemark.core.keys.KeyName;
import tidemark.core.keys.Numbers;
import tidemark.core.keys.Reply;
import tidemark.core.keys.Words;

/** Commands about the connection that sends them. */
final class ConnectionCommands {
    private static final String DEFAULT_USER = "default";
    private static final Pattern NAME = Pattern.compile("[!-~]{0,1024}");

    private ConnectionCommands() {}

    static Reply ping(LocalCall call) {
        if (call.count() > 1) {
            throw CommandException.arity("ping");
        }
        return call.count() == 0 ? new Reply.Status("PONG") : Reply.of(call.bytes(0));
    }

    static Reply select(LocalCall call) {
        long number = Numbers.whole(call.bytes(0));
        if (number != (int) number) {
            throw CommandException.error(
                    "value is out of range, value must between " + Integer.MIN_VALUE + " and " + Integer.MAX_VALUE);
        }
        call.client()
                .select(database(call.bytes(0)).orElseThrow(() -> CommandException.error("DB index is out of range")));
        return Reply.OK;
    }

    static OptionalInt database(byte[] word) {
        long number = Numbers.parseWhole(word).orElse(-1);
        return number < 0 || number >= KeyName.DATABASES ? OptionalInt.empty() : OptionalInt.of((int) number);
    }

    static Reply auth(LocalCall call) {
        if (call.count() > 2) {
            throw CommandException.syntax();
        }
        if (call.count() == 1 && call.surroundings().login().isEmpty()) {
            throw CommandException.error("AUTH <password> called without any password configured for the default user."
                    + " Are you sure your configuration is correct?");
        }
        logIn(
                call,
                call.count() == 1 ? DEFAULT_USER : text(call.bytes(0)),
                call.arguments().getLast());
        return Reply.OK;
    }

    static Reply hello(LocalCall call) {
        Client client = call.client();
        Protocol protocol = call.count() == 0 ? client.protocol() : protocol(call.bytes(0));
        String name = client.name();
        int userAt = 0;
        for (int at = 1; at < call.count(); at++) {
            if (call.keyword(at).equals("AUTH") && at + 2 < call.count()) {
                userAt = at + 1;
                at += 2;
            } else if (call.keyword(at).equals("SETNAME") && at + 1 < call.count()) {
                name = name("Client names", call.bytes(++at));
            } else {
                throw CommandException.error("Syntax error in HELLO option '" + Words.shown(call.bytes(at)) + "'");
            }
        }
        if (userAt > 0) {
            logIn(call, text(call.bytes(userAt)), call.bytes(userAt + 1));
        }
        if (!call.surroundings().admits(client)) {
            throw new CommandException(
                    "NOAUTH HELLO must be called with the client already authenticated, otherwise the"
                            + " HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the"
                            + " RESP protocol version at the same time");
        }
        client.setName(name);
        client.speak(protocol);
        return greeting(client);
    }

    static Reply getName(LocalCall call) {
        return call.client().name().isEmpty()
                ? Reply.NIL
                : Reply.of(call.client().name());
    }

    static Reply setName(LocalCall call) {
        call.client().setName(name("Client names", call.bytes(0)));
        return Reply.OK;
    }

    static Reply setInfo(LocalCall call) {
        String attribute = Words.shown(call.bytes(0));
        switch (call.keyword(0)) {
            case "LIB-NAME" -> call.client().setLibrary(name(attribute, call.bytes(1)));
            case "LIB-VER" -> call.client().setLibraryVersion(name(attribute, call.bytes(1)));
            default -> throw CommandException.error("Unrecognized option '" + attribute + "'");
        }
        return Reply.OK;
    }

    private static Reply greeting(Client client) {
        return new Reply.Many(
                Reply.Shape.MAP,
                List.of(
                        Reply.of("server"), Reply.of("redis"),
                        Reply.of("version"), Reply.of(ServerCommands.REDIS_VERSION),
                        Reply.of("proto"), Reply.of(client.protocolVersion()),
                        Reply.of("id"), Reply.of(client.id()),
                        Reply.of("mode"), Reply.of("standalone"),
                        Reply.of("role"), Reply.of("master"),
                        Reply.of("modules"), Reply.array(List.of())));
    }

    private static Protocol protocol(byte[] word) {
        long version = Numbers.parseWhole(word)
                .orElseThrow(() -> CommandException.error("Protocol version is not an integer or out of range"));
        if (version != 2 && version != 3) {
            throw new CommandException("NOPROTO unsupported protocol version");
        }
        return version == 2 ? Protocol.RESP2 : Protocol.RESP3;
    }

    private static void logIn(LocalCall call, String user, byte[] password) {
        Optional<String> named = Optional.of(user).filter(given -> !given.equals(DEFAULT_USER));
        if (!call.surroundings()
                .login()
                .map(login -> login.accepts(named, text(password)))
                .orElse(named.isEmpty())) {
            throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
        }
        call.client().authenticate();
    }

    private static String name(String what, byte[] word) {
        String name = text(word);
        if (!NAME.matcher(name).matches()) {
            throw CommandException.error(what + " cannot contain spaces, newlines or special characters.");
        }
        return name;
    }

    private static String text(byte[] word) {
        return new String(word, UTF_8);
    }
}
