package tidemark.api.console;

import static tidemark.api.http.HttpMethod.GET;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Files;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.core.error.ErrorType;

/**
 * Serves the web console's static files. They need no credentials, so that the page can load and then ask the user to
 * log in.
 */
public final class ConsoleRoutes {
    public static final String PATH = "/_console";

    /** This pattern cannot match a resource outside the console's folder. */
    private static final Pattern FILE = Pattern.compile("([a-z]+/)?[a-z-]+\\.[a-z]+");

    private static final ImmutableMap<String, Reply.Kind> KINDS = ImmutableMap.of(
            "html", Reply.Kind.HTML, "css", Reply.Kind.CSS, "js", Reply.Kind.JAVASCRIPT, "svg", Reply.Kind.SVG);

    private ConsoleRoutes() {}

    public static Route route() {
        return Route.on(GET)
                .at(PATH, PATH + "/{file}", PATH + "/{folder}/{file}")
                .forAnyone()
                .to(ConsoleRoutes::serve);
    }

    private static Reply serve(Request request) {
        String name = request.optionalPath("folder").map(folder -> folder + "/").orElse("")
                + request.optionalPath("file").orElse("index.html");
        Reply.Kind kind = KINDS.get(Files.getFileExtension(name));
        try (InputStream file =
                FILE.matcher(name).matches() ? ConsoleRoutes.class.getResourceAsStream("/console/" + name) : null) {
            if (kind == null || file == null) {
                throw ErrorType.RESOURCE_NOT_FOUND.exception("the console has no file [" + name + "]");
            }
            return new Reply(200, kind, file.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
