package tidemark.server.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tidemark.server.Rest;

/** Sends the request of a curl command, as the demo and the tutorial write them, without needing curl. */
final class Curl {
    private static final Pattern COMMAND = Pattern.compile(
            "curl (?:-X (?<method>\\w+) )?'(?:http://)?[^/']+(?<path>[^']*)'(?: -H 'Idempotency-Key: (?<key>[^']*)')?"
                    + "(?: -H '[^']*' -d '(?<body>[^']*)')?\n");

    private Curl() {}

    /** Runs every command of a text, in order. */
    static List<Rest.Response> runAll(String text, Rest rest) {
        List<Rest.Response> responses = new ArrayList<>();
        for (Matcher command = COMMAND.matcher(text); command.find(); ) {
            String body = Objects.requireNonNullElse(command.group("body"), "");
            String method = Objects.requireNonNullElse(command.group("method"), body.isEmpty() ? "GET" : "POST");
            String key = command.group("key");
            responses.add(
                    key == null
                            ? rest.send(method, command.group("path"), body)
                            : rest.send(
                                    method,
                                    command.group("path"),
                                    BodyPublishers.ofString(body),
                                    "Idempotency-Key",
                                    key));
        }
        assertThat(responses)
                .as("commands understood")
                .hasSize(Splitter.on("curl ").splitToList(text).size() - 1);
        return responses;
    }
}
