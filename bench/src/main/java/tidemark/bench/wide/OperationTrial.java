package tidemark.bench.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tidemark.bench.client.Response;
import tidemark.bench.client.WrongAnswer;
import tidemark.bench.workload.IndexClient;
import tidemark.bench.workload.LoadGenerator;
import tidemark.bench.workload.Measurement;
import tidemark.bench.workload.TrialOutcome;

/**
 * Times one operation on all servers. In a round they get the very same requests, as many as the slowest answers in
 * about the round's time. So their answers can be compared, and their indices stay equal. One thread uses it.
 */
final class OperationTrial {
    private static final int MAX_RUNS = 1_000;
    private static final int COMPARED_RUNS = 10;
    private static final List<String> SIGNS_OF_FAILURE = List.of("/errors", "/timed_out", "/_shards/failed");

    /** A request with its parameters filled, and the JSON pointers of the values that later requests take from it. */
    private record Request(String method, String path, String body, JsonNode captures) {}

    private record FilledStep(Request usual, Optional<Request> forOpenSearch, boolean isTimed) {}

    private static final class Side {
        final WideServer server;
        final List<List<Measurement>> rounds = new ArrayList<>();
        /** The answers of the latest round, by the number of the run. */
        final Map<Integer, List<Response>> answers = new ConcurrentHashMap<>();

        @Nullable
        TrialOutcome earlyEnd;

        Side(WideServer server) {
            this.server = server;
        }
    }

    private final RequestTemplate operation;
    private final Dataset data;
    private final WideSettings settings;
    private final Consumer<String> progress;
    private final List<Side> sides;
    private int runs = 1;
    private boolean foundAnything;
    private Optional<String> difference = Optional.empty();

    OperationTrial(
            RequestTemplate operation,
            Dataset data,
            List<WideServer> servers,
            WideSettings settings,
            Consumer<String> progress) {
        this.progress = progress;
        this.operation = operation;
        this.data = data;
        this.settings = settings;
        this.sides = servers.stream().map(Side::new).toList();
        for (Side side : sides) {
            if (operation.isExtension() && !side.server.isTidemark()) {
                side.earlyEnd = new TrialOutcome.NotSupported("only Tidemark has it");
            }
        }
    }

    void runRound(int round, boolean counts) {
        List<Side> active = sides.stream().filter(side -> side.earlyEnd == null).toList();
        if (active.isEmpty()) {
            return;
        }
        List<List<FilledStep>> requests =
                IntStream.range(0, runs).mapToObj(run -> fill(round, run)).toList();
        long slowest = 1;
        for (Side side : round % 2 == 0 ? active : active.reversed()) {
            long start = System.nanoTime();
            try {
                double millis = send(side, requests);
                slowest = Math.max(slowest, System.nanoTime() - start);
                finishRound(side);
                if (counts) {
                    side.rounds.add(List.of(new Measurement("mean", Measurement.Unit.MILLISECONDS, millis)));
                }
            } catch (RuntimeException e) {
                side.earlyEnd = new TrialOutcome.Failed(WrongAnswer.reasonOf(e));
                IndexClient.deleteIndex(side.server.target(), data.target(), progress);
            }
        }
        if (difference.isEmpty()
                && sides.stream().filter(side -> side.earlyEnd == null).count() == 2) {
            difference = compare(requests);
        }
        sides.forEach(side -> side.answers.clear());
        runs = Math.clamp(runs * settings.roundTime().toNanos() / slowest, 1, MAX_RUNS);
    }

    /** Returns whether any search had a hit or a suggestion. The time of one that finds nothing says little. */
    boolean foundAnything() {
        return foundAnything;
    }

    WideResult result() {
        return new WideResult(
                operation.name(),
                data.title(operation.name()),
                sides.stream()
                        .map(side -> side.earlyEnd == null ? new TrialOutcome.Measured(side.rounds) : side.earlyEnd)
                        .toList(),
                difference);
    }

    private List<FilledStep> fill(int round, int run) {
        long number = operation.kind() == RequestTemplate.Kind.REPEAT ? 0 : (long) round * MAX_RUNS + run;
        long seed = new SplittableRandom(settings.seed() + operation.name().hashCode()).nextLong();
        TemplateValues values = new TemplateValues(data, new SplittableRandom(seed + number));
        return operation.steps().stream()
                .map(step -> new FilledStep(
                        request(step.template(), values),
                        step.template().optional("opensearch").map(template -> request(template, values)),
                        step.isTimed()))
                .toList();
    }

    private static Request request(JsonNode step, TemplateValues values) {
        List<String> line =
                Splitter.on(' ').splitToList(values.fill(step.path("request").asText()));
        return new Request(line.getFirst(), line.getLast(), values.bodyOf(step), step.path("capture"));
    }

    /** Sends the requests, and returns the mean milliseconds of a run's timed steps. */
    private double send(Side side, List<List<FilledStep>> requests) {
        LongAdder nanos = new LongAdder();
        // Concurrent writes could apply in a different order on each server.
        int clients = operation.kind().writes() ? 1 : settings.clients();
        Set<Integer> connected = ConcurrentHashMap.newKeySet();
        LoadGenerator.of(side.server.target(), clients, requests.size()).run((connection, turn) -> {
            if (connected.add(turn.client())) {
                // A round is short, so the opening of its connection would distort it.
                connection.call("GET", "/", "").expect(200);
            }
            Map<String, String> captured = new HashMap<>();
            List<Response> answers = new ArrayList<>();
            for (FilledStep step : requests.get((int) turn.number())) {
                Request request = step.forOpenSearch()
                        .filter(other -> side.server.isOpenSearch())
                        .orElse(step.usual());
                String path = withCaptured(request.path(), captured);
                byte[] body = withCaptured(request.body(), captured).getBytes(UTF_8);
                long start = System.nanoTime();
                Response answer = connection.call(request.method(), path, body);
                nanos.add(step.isTimed() ? System.nanoTime() - start : 0);
                answers.add(answer.status() == 201 ? answer : answer.expect(200));
                request.captures().forEachEntry((name, pointer) -> captured.put(name, answer.at(pointer.asText())));
            }
            side.answers.put((int) turn.number(), answers);
        });
        return nanos.sum() / 1e6 / requests.size();
    }

    private static String withCaptured(String template, Map<String, String> captured) {
        String text = template;
        for (Map.Entry<String, String> value : captured.entrySet()) {
            text = text.replace("<" + value.getKey() + ">", value.getValue());
        }
        return text;
    }

    /** Looks for failures that came with a status of 200, and lets the server index what it has acknowledged. */
    private void finishRound(Side side) {
        side.answers.forEach((run, answers) -> {
            if (run < COMPARED_RUNS || operation.kind().writes()) {
                for (Response response : answers) {
                    JsonNode answer = response.json();
                    expectSuccess(answer);
                    foundAnything |= answer.at("/hits/total/value").asLong(1) > 0
                            || answer.findValues("options").stream().anyMatch(options -> !options.isEmpty());
                }
            }
        });
        if (operation.kind().writes()) {
            side.server
                    .target()
                    .call("POST", "/" + data.index() + "/_refresh", "")
                    .expect(200);
        }
    }

    private static void expectSuccess(JsonNode answer) {
        if (SIGNS_OF_FAILURE.stream().anyMatch(pointer -> answer.at(pointer).asBoolean())
                || !answer.path("failures").isEmpty()
                || answer.path("responses").valueStream().anyMatch(part -> part.has("error"))) {
            throw new WrongAnswer("a part failed: "
                    + WrongAnswer.brief(Objects.requireNonNullElse(answer.findValue("reason"), answer)));
        }
    }

    private Optional<String> compare(List<List<FilledStep>> requests) {
        for (int run = 0; run < Math.min(COMPARED_RUNS, requests.size()); run++) {
            List<Response> first =
                    Objects.requireNonNull(sides.getFirst().answers.get(run));
            List<Response> second =
                    Objects.requireNonNull(sides.getLast().answers.get(run));
            for (int at = 0; at < first.size(); at++) {
                FilledStep step = requests.get(run).get(at);
                Optional<String> found = step.isTimed() && step.forOpenSearch().isEmpty()
                        ? operation
                                .diff()
                                .between(first.get(at).json(), second.get(at).json())
                        : Optional.empty();
                if (found.isPresent()) {
                    return Optional.of(found.get() + ", for " + step.usual().path() + " "
                            + WrongAnswer.brief(step.usual().body().replace('\n', ' ')));
                }
            }
        }
        return Optional.empty();
    }
}
