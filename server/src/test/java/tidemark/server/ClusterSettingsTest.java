package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.core.cluster.Role;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.startup.StartupException;

class ClusterSettingsTest {
    private static final String PATH = "/_cluster/settings";
    private static final String REFUSAL = "Wildcard expressions or all indices are not allowed";

    @TempDir
    Path folder;

    /** A request that is not refused deletes only this test's index, since the node is shared. */
    @ParameterizedTest
    @ValueSource(strings = {"NAME*", "NAME,nothing-*", "*NAME"})
    void indicesAreNotDeletedByAPattern(String expression) {
        Rest rest = TestNode.rest();
        String name = "pattern-" + TestNode.newIndexName() + "-end";
        rest.put("/" + name, "{}").expect(200);
        String names = expression.replace("NAME", name);

        assertThat(rest.delete("/" + names).expect(400).text()).contains(REFUSAL);
        String action = "{'remove_index': {'indices': ['" + names.replace(",", "', '") + "']}}";
        assertThat(rest.post("/_aliases", "{'actions': [" + action + "]}")
                        .expect(400)
                        .text())
                .contains(REFUSAL);

        rest.delete("/" + name).expect(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'persistent': {'cluster.routing.allocation.enable': 'none'}} | [cluster.routing.allocation.enable], not recognized
            {'persistent': {'history': {'retention': 'soon'}}}            | [history.retention]
            {'persistent': {'history.retention': '10ms'}}                 | at least 1s
            {'transient': {'history.retention': '1d'}}                    | only be [persistent]
            {'transient': {'action.destructive_requires_name': 'maybe'}}  | action.destructive_requires_name
            {'permanent': {}}                                             | permanent
            {}                                                            | no settings to update
            """)
    void aBadSettingIsRefusedByName(String body, String reason) {
        assertThat(TestNode.rest().put(PATH, body).expect(400).text()).contains(reason);
        assertThat(TestNode.rest().get(PATH).json()).isEqualTo(Rest.json("{'persistent': {}, 'transient': {}}"));
    }

    @Test
    void persistentSettingsOutlastARestartAndARestoreAndTransientOnesDoNot() throws Exception {
        String backup = folder.resolve("backup").toString();
        String onlyPersistent = "{'persistent': {'history': {'retention': '2d'}}, 'transient': {}}";
        try (Node node = start("settings")) {
            Rest rest = new Rest(node.url());
            rest.put("/homes", "{}").expect(200);
            rest.delete("/_all").expect(400);
            rest.delete("/*").expect(400);
            rest.delete("/*,-*").expect(200);

            assertThat(rest.put(
                                    PATH + "?flat_settings",
                                    "{'persistent': {'history.retention': '2d'},"
                                            + " 'transient': {'action': {'destructive_requires_name': false}}}")
                            .json())
                    .isEqualTo(Rest.json("{'acknowledged': true, 'persistent': {'history.retention': '2d'},"
                            + " 'transient': {'action.destructive_requires_name': 'false'}}"));

            rest.get("/homes").expect(200);
            rest.delete("/*").expect(200);
            rest.get("/homes").expect(404);
            // A catalog of this size is restored from a backup in parts.
            for (String name : List.of("/first", "/second")) {
                rest.put(name, "{'mappings': {'_meta': {'note': '" + "x".repeat(700_000) + "'}}}")
                        .expect(200);
            }
            Cli.run(node.url(), "backup", backup).expect(0);
        }
        try (Node node = start("settings")) {
            Rest rest = new Rest(node.url());
            assertThat(rest.get(PATH).json()).isEqualTo(Rest.json(onlyPersistent));
            rest.delete("/*").expect(400);
        }
        try (Node node = start("settings-restored")) {
            Cli.run(node.url(), "restore", backup).expect(0);
            Rest rest = new Rest(node.url());
            assertThat(rest.get(PATH).json()).isEqualTo(Rest.json(onlyPersistent));
            rest.get("/first,second/_count").expect(200);
        }
    }

    private Node start(String prefix) throws StartupException {
        return Node.start(TestNode.settings(
                folder.resolve(prefix),
                new NodeSettings.Kafka.Existing(TestNode.kafkaAddress()),
                prefix,
                1,
                "main",
                Role.values()));
    }
}
