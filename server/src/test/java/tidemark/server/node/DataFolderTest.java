package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.disk.DataFolder;
import tidemark.server.node.NodeSettings.Kafka;
import tidemark.server.startup.StartupException;

/** A data folder is private to its user, and serves one log. */
class DataFolderTest {
    private static final Kafka EMBEDDED = new Kafka.Embedded(0);
    private static final List<String> FOLDERS_WITH_DATA = List.of("kafka", "rocksdb", "lucene", "logs");

    @TempDir
    Path parent;

    @Test
    void anEmbeddedLogIsPrivateAndIsNeverSwappedForAnEmptyOne() throws Exception {
        Path data = parent.resolve("data");
        storeADocument(data, EMBEDDED, "folder-embedded");

        refusalOf(data, outside(), "folder-embedded").hasMessageContainingAll("embedded", "backup", "restore");
        assertThat(outsideTopics()).noneMatch(topic -> topic.startsWith("folder-embedded"));
        Files.move(data.resolve("kafka"), parent.resolve("lost"));
        refusalOf(data, EMBEDDED, "folder-embedded").hasMessageContaining(data.resolve("kafka") + " is missing");
        assertThat(data.resolve("kafka")).doesNotExist();
        Files.move(parent.resolve("lost"), data.resolve("kafka"));
        deleteCaches(data);
        refusalOf(data, EMBEDDED, "mistyped").hasMessageContaining("--topic-prefix folder-embedded");

        try (Node node = start(data, EMBEDDED, "folder-embedded")) {
            new Rest(node.url()).get("/homes/_doc/1").expect(200);
        }
        assertThat(modeOf(data)).isEqualTo("rwx------");
        assertThat(FOLDERS_WITH_DATA)
                .allMatch(name -> modeOf(data.resolve(name)).equals("rwx------"));
    }

    @Test
    void theCachesOfAnOutsideLogAreNeverSwappedForAnEmptyOne() throws Exception {
        Path data = parent.resolve("data");
        Topics topics = new Topics("folder-outside");
        storeADocument(data, outside(), topics.prefix());

        refusalOf(data, EMBEDDED, topics.prefix()).hasMessageContaining("--kafka");
        refusalOf(data, outside(), "folder-mistyped").hasMessageContaining("--topic-prefix folder-outside");
        assertThat(outsideTopics()).noneMatch(topic -> topic.startsWith("folder-mistyped"));
        deleteOutside(topics.internal());
        refusalOf(data, outside(), topics.prefix()).hasMessageContaining(topics.internal());
        deleteOutside(topics.commands(), topics.documents());
        refusalOf(data, outside(), topics.prefix()).hasMessageContaining("topics were deleted");
        // A node that stores nothing cannot detect the loss, and creates the topics again.
        Node.start(TestNode.settings(parent.resolve("api"), outside(), topics.prefix(), 1, "main", Role.API))
                .close();
        refusalOf(data, outside(), topics.prefix()).hasMessageContaining("topics were deleted");
    }

    @Test
    void aFolderThatOthersCouldReadIsMadePrivate() throws Exception {
        Path data = readableFolder(parent.resolve("data"));
        Files.createFile(data.resolve("lock"));
        for (String name : FOLDERS_WITH_DATA) {
            readableFolder(data.resolve(name));
        }

        DataFolder.lock(data).close();

        assertThat(modeOf(data)).isEqualTo("rwx------");
        assertThat(FOLDERS_WITH_DATA)
                .allMatch(name -> modeOf(data.resolve(name)).equals("rwx------"));
    }

    @Test
    void inASharedFolderOnlyWhatIsTidemarksIsMadePrivate() throws Exception {
        Path shared = readableFolder(parent.resolve("shared"));
        Path photos = readableFolder(shared.resolve("photos"));
        Path logsOfAnother = readableFolder(shared.resolve("logs"));

        assertThatThrownBy(() -> DataFolder.lock(shared)).hasMessageContainingAll(logsOfAnother.toString(), "--data");
        assertThat(modeOf(logsOfAnother)).isEqualTo("rwxr-xr-x");

        Files.delete(logsOfAnother);
        DataFolder.lock(shared).close();
        DataFolder.lock(shared).close();

        assertThat(List.of(shared, photos)).allMatch(folder -> modeOf(folder).equals("rwxr-xr-x"));
        assertThat(List.of("rocksdb", "lucene", "logs"))
                .allMatch(name -> modeOf(shared.resolve(name)).equals("rwx------"));
    }

    private static void storeADocument(Path data, Kafka kafka, String prefix) throws Exception {
        try (Node node = start(data, kafka, prefix)) {
            new Rest(node.url()).put("/homes/_doc/1", "{}").expect(201);
        }
    }

    private static Node start(Path data, Kafka kafka, String prefix) throws StartupException {
        return Node.start(TestNode.settings(data, kafka, prefix, 1, "main", Role.values()));
    }

    private static AbstractThrowableAssert<?, ?> refusalOf(Path data, Kafka kafka, String prefix) {
        return assertThatThrownBy(() -> start(data, kafka, prefix).close()).isInstanceOf(StartupException.class);
    }

    private static Kafka outside() {
        return new Kafka.Existing(TestNode.kafkaAddress());
    }

    private static Set<String> outsideTopics() throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestNode.kafkaAddress()))) {
            return admin.listTopics().names().get();
        }
    }

    private static void deleteOutside(String... topics) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestNode.kafkaAddress()))) {
            admin.deleteTopics(List.of(topics)).all().get();
        }
        await().untilAsserted(() -> assertThat(outsideTopics()).doesNotContain(topics));
    }

    private static void deleteCaches(Path data) throws IOException {
        MoreFiles.deleteRecursively(data.resolve("rocksdb"), RecursiveDeleteOption.ALLOW_INSECURE);
        MoreFiles.deleteRecursively(data.resolve("lucene"), RecursiveDeleteOption.ALLOW_INSECURE);
    }

    private static Path readableFolder(Path folder) throws IOException {
        return Files.setPosixFilePermissions(
                Files.createDirectory(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static String modeOf(Path path) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
