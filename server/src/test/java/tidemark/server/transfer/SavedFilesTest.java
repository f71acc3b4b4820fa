package tidemark.server.transfer;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.server.Rest.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.server.Cli;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** Imports files as spreadsheets and other programs save them, and checks the result with a search. */
class SavedFilesTest {
    private static final String BYTE_ORDER_MARK = "\ufeff";

    private final Rest rest = TestNode.rest();
    private final String index = TestNode.newIndexName();

    @TempDir
    Path folder;

    @AfterEach
    void deleteTheIndex() {
        rest.delete("/" + index + "?ignore_unavailable=true").expect(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':'a','price':520}\n{'id':'b','price':1090}\n{'id':'c','price':''}\n",
                "[{'id':'a','price':'520'},{'id':'b','price':'1090.5'},{'id':'c','price':'N/A'}]",
                "id,price\na,520\nb,1090\nc,on request\n"
            })
    void aPriceThatIsMissingLeavesTheOthersNumbers(String text) throws IOException {
        load(text.replace('\'', '"').getBytes(UTF_8), "--id-field", "id").expect(0);

        assertThat(idsOf("{'range': {'price': {'lte': 600}}}")).containsExactly("a");
        assertThat(idsOf("{'match_all': {}}")).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
        load((BYTE_ORDER_MARK + "_id\t区\r\na\t天河\r\n").getBytes(Charset.forName(encoding)))
                .expect(0);

        assertThat(sourceOf("a")).isEqualTo(json("{'区': '天河'}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-05-17 09:30:00",
                "2024/5/17",
                "17.05.2024",
                "17/05/2024",
                "5/17/2024",
                "17 May 2024",
                "17-May-2024",
                "May 17, 2024"
            })
    void datesInJsonAreSearchedAsDatesHoweverTheyAreWritten(String date) throws IOException {
        load(("{\"_id\": \"a\", \"day\": \"" + date + "\"}").getBytes(UTF_8)).expect(0);

        assertThat(idsOf("{'range': {'day': {'gte': '2024-05-17', 'lt': '2024-05-18||/d'}}}"))
                .containsExactly("a");
        assertThat(rest.get("/" + index + "/_mapping").json().findValuesAsText("type"))
                .containsExactly("date");
    }

    @Test
    void theActionLinesOfABulkFileGiveIdsAndRouting() throws IOException {
        load("""
                {"index": {"_index": "homes", "_id": 7}}
                {"price": 520}
                {"create": {"_id": "b", "routing": "north"}}
                {"price": 1090}
                """.getBytes(UTF_8)).expect(0);

        assertThat(idsOf("{'match_all': {}}")).containsExactly("7", "b");
        assertThat(rest.get("/" + index + "/_doc/b?routing=north")
                        .at("/_routing")
                        .asText())
                .isEqualTo("north");
    }

    @Test
    void aCreateLineNeverReplacesADocumentAndMayBeSentAgain() throws IOException {
        rest.put("/" + index + "/_doc/taken", "{'price': 1}").expect(201);
        byte[] file = """
                {"create": {"_id": "taken"}}
                {"price": 520}
                {"create": {"_id": "a/b +c", "routing": "north & east"}}
                  {"price": 1090, "title": "海景"} \r
                {"create": {}}
                {"price": 7}
                """.getBytes(UTF_8);

        for (int run = 0; run < 2; run++) {
            Cli result = load(file).expect(3);

            assertThat(result.err()).startsWith("line 2:").contains("already exists");
            assertThat(result.out()).contains("Rows imported: 2. Rejected: 1.");
        }
        assertThat(sourceOf("taken")).isEqualTo(json("{'price': 1}"));
        assertThat(idsOf("{'match_all': {}}")).hasSize(3);
    }

    @Test
    void whatMongoexportWritesKeepsItsIdsNumbersAndDates() throws IOException {
        load("""
                {"_id":{"$oid":"65a1"},"fee":1.10,"deed":{"$numberLong":"12"},"at":{"$date":"2024-05-17T09:30:00Z"},"__v":0}
                {"by":[{"$oid":"65a1"}],"_id":7,"at":{"$date":{"$numberLong":"-86400000"}}}
                """.getBytes(UTF_8)).expect(0);

        assertThat(rest.get("/" + index + "/_source/65a1").text())
                .isEqualTo("{\"fee\":1.10,\"deed\":12,\"at\":\"2024-05-17T09:30:00Z\",\"__v\":0}");
        assertThat(sourceOf("7")).isEqualTo(json("{'by': ['65a1'], 'at': '1969-12-31T00:00:00Z'}"));
        assertThat(idsOf("{'range': {'at': {'lt': '2000-01-01'}}}")).containsExactly("7");
    }

    @Test
    void aRequestsBodyMayStartWithAByteOrderMark() {
        String path = "/" + index;
        String joinedFiles = (BYTE_ORDER_MARK + "{'index': {}}\r\n{'n': 1}\r\n").repeat(2);

        assertThat(rest.post(path + "/_bulk", joinedFiles).expect(200).json().findValuesAsText("result"))
                .containsExactly("created", "created");
        rest.put(path + "/_doc/a?refresh=true", BYTE_ORDER_MARK + "{'n': 2}").expect(201);
        assertThat(rest.get(path + "/_source/a").text()).isEqualTo("{\"n\": 2}");
        assertThat(rest.post(path + "/_msearch", BYTE_ORDER_MARK + "{}\n{}\n")
                        .at("/responses/0/hits/total/value")
                        .asInt())
                .isEqualTo(3);
        rest.post(path + "/_search", BYTE_ORDER_MARK + "{}").expect(200);
    }

    @Test
    void aBodyInUtf16IsRefusedByName() {
        byte[] body = (BYTE_ORDER_MARK + "{\"index\": {}}\n{}\n").getBytes(UTF_16LE);

        assertThat(rest.send("POST", "/" + index + "/_bulk", BodyPublishers.ofByteArray(body))
                        .expect(400)
                        .text())
                .contains("UTF-16", "UTF-8");
    }

    private Cli load(byte[] content, String... flags) throws IOException {
        Path file = Files.write(folder.resolve("saved.txt"), content);
        return Cli.run(
                rest.url(),
                Stream.concat(Stream.of("import", file.toString(), "--index", index), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private JsonNode sourceOf(String id) {
        return rest.get("/" + index + "/_source/" + id).expect(200).json();
    }

    private List<String> idsOf(String query) {
        return rest.post("/" + index + "/_search", "{'sort': '_id', 'query': " + query + "}")
                .expect(200)
                .at("/hits/hits")
                .findValuesAsText("_id");
    }
}
