package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the console does in a browser is tested by {@code .ci/checks/console}. */
class ConsoleFilesTest {
    private final Rest rest = TestNode.rest();

    @Test
    void thePageMayLoadAndCallNothingButThisNode() throws IOException {
        URLConnection page = rest.url().resolve("/_console").toURL().openConnection();

        assertThat(page.getContentType()).startsWith("text/html");
        assertThat(page.getHeaderField("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';", "connect-src 'self';", "trusted-types 'none'");
        assertThat(rest.get("/_console/shared/dom.js").expect(200).text()).contains("export function");
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing.js", "shared", "..%2Flogback.xml", "%2E%2E/logback.xml", "shared%2F..%2Fmain.js"})
    void nothingElseAmongTheResourcesIsServed(String name) {
        assertThat(rest.get("/_console/" + name).expect(404).text()).contains("the console has no file");
    }
}
