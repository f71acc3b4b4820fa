package tidemark.core.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import java.net.URI;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tidemark.core.backup.BackupManifest;
import tidemark.core.backup.BackupPage;
import tidemark.core.catalog.Catalog;
import tidemark.core.json.Source;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.KeyBatch;
import tidemark.core.write.Revision;
import tidemark.core.write.Script;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteAction.Edit;
import tidemark.core.write.WriteCondition;

/** The bytes here are spelled out from docs/internals/formats.md. Stored data depends on them, so they never change. */
class FormatTest {
    private static final UUID INDEX = new UUID(1, 2);
    private static final String INDEX_BYTES = "0000000000000001 0000000000000002";
    private static final DocumentKey KEY = new DocumentKey(INDEX, 3, "房");
    private static final String KEY_BYTES = INDEX_BYTES + "00000003 00000003e688bf";
    private static final Transaction TRANSACTION = new Transaction(INDEX, 9, List.of(0, 2));
    private static final String TRANSACTION_BYTES = INDEX_BYTES + "0000000000000009 00000002 00000000 00000002";
    private static final JournalAttempt ATTEMPT = new JournalAttempt(INDEX, 2, 9);
    private static final String ATTEMPT_BYTES = INDEX_BYTES + "0000000000000002 0000000000000009";
    private static final Source EMPTY = Source.of("{}");
    private static final String ENVELOPE = "01 0000000000000007 0000000000000008 0000000000000009 000000000000000a 01";
    private static final String WRITE =
            "01 00000001" + INDEX_BYTES + "00000003 00000003e688bf 0000000000000004 01 0000000172";
    private static final String REVISION = "0000000000000001 0000000000000002 0000000000000003";

    static Stream<Arguments> everyCommandKeepsItsBytes() {
        return Stream.of(
                Arguments.of(write(new WriteAction.Put(EMPTY), WriteCondition.NONE), WRITE + "01 000000027b7d 00"),
                Arguments.of(write(new WriteAction.Put(EMPTY), WriteCondition.ABSENT), WRITE + "01 000000027b7d 01"),
                Arguments.of(
                        write(new WriteAction.Delete(), new WriteCondition.External(5, true)),
                        WRITE + "02 04 0000000000000005 01"),
                Arguments.of(
                        write(
                                new WriteAction.Update(new Edit.Merge(EMPTY, true), EMPTY, false),
                                new WriteCondition.Version(5)),
                        WRITE + "03 01 000000027b7d 01 01 000000027b7d 00 03 0000000000000005"),
                Arguments.of(
                        write(
                                new WriteAction.Update(new Edit.Run(new Script("1", EMPTY), false), null, true),
                                new WriteCondition.SeqNo(5, 6)),
                        WRITE + "03 02 0000000131 000000027b7d 00 00 01 02 0000000000000005 0000000000000006"),
                Arguments.of(
                        new Command.Define(new IndexDefinition(INDEX, 4, EMPTY.bytes())),
                        "02" + INDEX_BYTES + "0000000000000004 000000027b7d"),
                Arguments.of(new Command.Retire(INDEX), "03" + INDEX_BYTES),
                restore(new BackupRestoreStep.Claim(), "01"),
                restore(new BackupRestoreStep.Open(), "02"),
                restore(new BackupRestoreStep.Load(new byte[] {9}), "03 00000001 09"),
                restore(new BackupRestoreStep.Seal(5), "04 0000000000000005"),
                restore(new BackupRestoreStep.Resume(), "05"),
                restore(new BackupRestoreStep.End(), "06"),
                Arguments.of(
                        new Command.ChangeCatalog(
                                4, new TreeMap<>(Map.of("a", EMPTY.bytes())), new TreeSet<>(List.of("b"))),
                        "04 0000000000000004 00000001 0000000161 000000027b7d 00000001 0000000162"),
                Arguments.of(new Command.Takeover(1), "05 00000001"),
                Arguments.of(new Command.Tick(true), "06"),
                Arguments.of(new Command.Tick(false), "0f"),
                Arguments.of(new Command.TrimHistory(5), "0d 0000000000000005"),
                Arguments.of(
                        new Command.Purge("a", "b", new PurgeMark(INDEX, 1, 2, 3)),
                        "0e 0000000161 0000000162" + INDEX_BYTES + "00000001 0000000000000002 0000000000000003"),
                Arguments.of(
                        new Command.Transact(
                                List.of(new TransactionStep.Mark(KEY), new TransactionStep.Unchanged(KEY, 5))),
                        "10 00000002 03" + KEY_BYTES + "04" + KEY_BYTES + "0000000000000005"),
                Arguments.of(
                        new Command.Prepare(
                                TRANSACTION,
                                List.of(new TransactionStep.Read(KEY, WriteCondition.ABSENT, false, true))),
                        "11" + TRANSACTION_BYTES + "00000001 02" + KEY_BYTES + "01 00 01"),
                Arguments.of(
                        new Command.Transact(List.of(new TransactionStep.Redis(
                                KEY, 4, null, new DocumentCommand(DocumentVerb.DEL, List.of(EMPTY.bytes()))))),
                        "10 00000001 05" + KEY_BYTES + "0000000000000004 00 0000000344454c 00000001 000000027b7d"),
                Arguments.of(
                        new Command.Conclude(
                                new Command.Finish(TRANSACTION, Transaction.Decision.COMMITTED, true),
                                new KeyCommit(new KeyBatch(List.of(), List.of(), true), Optional.of(5L))),
                        "15 12" + TRANSACTION_BYTES + "00 01 01 00000000 00000000 01 0000000000000005"),
                Arguments.of(
                        new Command.Release(
                                TRANSACTION,
                                new Operation(KEY, 4, null, new WriteAction.Delete(), WriteCondition.NONE)),
                        "16" + TRANSACTION_BYTES + KEY_BYTES + "0000000000000004 00 02 00"),
                Arguments.of(
                        new Command.Retry(5, new Command.Forget(TRANSACTION)),
                        "14 0000000000000005 13" + TRANSACTION_BYTES),
                Arguments.of(
                        new Command.Recorded(new JournalRecording(ATTEMPT, 5, EMPTY.bytes()), new Command.Barrier()),
                        "30" + ATTEMPT_BYTES + "0000000000000005 000000027b7d 07"),
                Arguments.of(new Command.Recall(ATTEMPT, 5), "31" + ATTEMPT_BYTES + "0000000000000005"),
                Arguments.of(
                        new Command.Claim(INDEX, INDEX, true, ImmutableSortedSet.of()),
                        "32" + INDEX_BYTES + INDEX_BYTES + "01"),
                Arguments.of(
                        new Command.Claim(INDEX, INDEX, true, ImmutableSortedSet.of(7L)),
                        "32" + INDEX_BYTES + INDEX_BYTES + "01 00000001 0000000000000007"),
                Arguments.of(
                        new Command.Settle(INDEX, ATTEMPT, Optional.of(EMPTY.bytes())),
                        "33" + INDEX_BYTES + ATTEMPT_BYTES + "01 000000027b7d"),
                Arguments.of(new Command.Barrier(), "07"),
                Arguments.of(new Command.Publish(), "08"));
    }

    @ParameterizedTest
    @MethodSource
    void everyCommandKeepsItsBytes(Command command, String body) {
        Envelope envelope = new Envelope(new UUID(7, 8), 9, 10, true, command);

        assertThat(CommandFormat.encode(envelope)).isEqualTo(bytes(ENVELOPE + body));
        assertThat(CommandFormat.decode(bytes(ENVELOPE + body)))
                .usingRecursiveComparison()
                .isEqualTo(envelope);
    }

    @Test
    void aDatedCommandKeepsItsBytes() {
        Envelope dated = new Envelope(new UUID(7, 8), 9, 10, true, new Command.Barrier()).dated(11);

        assertThat(CommandFormat.encode(dated)).isEqualTo(bytes(ENVELOPE + "09 000000000000000b 07"));
        assertThat(CommandFormat.decode(CommandFormat.encode(dated))).isEqualTo(dated);
    }

    @Test
    void theCommandsOfLeasesKeepTheirBytesAndTheirTerm() {
        CatalogLeaseHolder holder = new CatalogLeaseHolder("b", new UUID(1, 2), URI.create("u"));
        Command lease = new Command.Lease(new LeaseHolders(Optional.of("a"), List.of(holder)));
        Envelope acquired = new Envelope(new UUID(7, 8), 9, 10, true, lease).inTerm(3);
        Envelope released = acquired.carrying(new Command.ReleaseLease());

        assertThat(CommandFormat.encode(acquired))
                .isEqualTo(bytes(ENVELOPE + "0a 0000000000000003 0b 01 00000001 61 00000001 00000001 62"
                        + " 0000000000000001 0000000000000002 00000001 75"));
        assertThat(CommandFormat.encode(released)).isEqualTo(bytes(ENVELOPE + "0a 0000000000000003 0c"));
        assertThat(CommandFormat.decode(CommandFormat.encode(acquired))).isEqualTo(acquired);
        assertThat(CommandFormat.decode(CommandFormat.encode(released))).isEqualTo(released);
    }

    @Test
    void aCommandOfALaterFormatIsNotTakenForAStrayRecord() {
        byte[] later = CommandFormat.encode(Envelope.of(UUID.randomUUID(), 9, false, new Command.Barrier()));
        later[0] = 2;

        assertThat(CommandFormat.isStray(later)).isFalse();
        assertThat(CommandFormat.isStray(null)).isTrue();
        assertThat(CommandFormat.isStray(bytes("01"))).isTrue();
        assertThat(CommandFormat.isStray(bytes("01".repeat(80)))).isTrue();
    }

    @Test
    void reducedLimitsKeepTheirBytes() {
        Envelope envelope =
                new Envelope(new UUID(7, 8), 9, 10, true, new Command.Barrier()).under(new LogLimits(8 << 20));

        assertThat(CommandFormat.encode(envelope)).isEqualTo(bytes(ENVELOPE + "50 00800000 07"));
        assertThat(CommandFormat.decode(bytes(ENVELOPE + "50 00800000 07"))).isEqualTo(envelope);
        assertThat(AnswerFormat.encode(new Answer.TooLarge())).isEqualTo(bytes("01 50"));
        assertThat(AnswerFormat.decode(bytes("01 50"))).isEqualTo(new Answer.TooLarge());
    }

    @Test
    void clusterSettingsKeepTheirJson() {
        ImmutableSortedMap<String, String> stored = ImmutableSortedMap.of(
                "cluster/history", "{'first':1000,'length':2000,'start':3,'lengthened_at':4,'earlier_retention':5}",
                "cluster/persistent", "{'settings':{'history.retention':'2s'}}",
                "cluster/transient",
                        "{'settings':{'action.destructive_requires_name':'false'},'nodes':['" + INDEX + "']}");
        ImmutableSortedMap<String, byte[]> entries = ImmutableSortedMap.copyOfSorted(
                Maps.transformValues(stored, json -> json.replace('\'', '"').getBytes(UTF_8)));

        Catalog catalog = Catalog.from(new CatalogEntries(1, entries), Catalog.EMPTY);

        assertThat(catalog.settings().kept().orElseThrow().history())
                .isEqualTo(new HistoryRetention(Duration.ofSeconds(2), 3, 4, Duration.ofMillis(5)));
        assertThat(catalog.entries()).usingRecursiveComparison().isEqualTo(entries);
    }

    @Test
    void changelogKeysKeepTheirBytes() {
        Map.of(
                        KEY,
                        "69" + INDEX_BYTES + "64 00000003 e688bf",
                        new ChangelogKey.DefinitionKey(INDEX, 4),
                        "69" + INDEX_BYTES + "76 0000000000000004",
                        new ChangelogKey.Retired(INDEX),
                        "72" + INDEX_BYTES,
                        new ChangelogKey.Marker(),
                        "6d")
                .forEach((key, hex) -> {
                    assertThat(ChangelogFormat.encode(key)).isEqualTo(bytes(hex));
                    assertThat(ChangelogFormat.decodeKey(bytes(hex))).isEqualTo(key);
                });
    }

    @Test
    void changelogValuesKeepTheirBytes() {
        Revision revision = new Revision(1, 2, 3);
        Map.of(
                        new DocumentState.Live(new StoredDocument(revision, null, EMPTY)),
                                "01 01" + REVISION + "00 7b7d",
                        new DocumentState.Tombstone(revision, 4), "01 02" + REVISION + "0000000000000004")
                .forEach((state, hex) -> {
                    assertThat(ChangelogFormat.encode(state)).isEqualTo(bytes(hex));
                    assertThat(ChangelogFormat.decodeDocument(bytes(hex))).isEqualTo(state);
                });
        PartitionProgress progress = new PartitionProgress(1, 2, 3, 4);
        assertThat(ChangelogFormat.encode(progress)).isEqualTo(bytes("01" + REVISION + "00000004"));
        assertThat(ChangelogFormat.decodeProgress(bytes("01" + REVISION + "00000004")))
                .isEqualTo(progress);
        byte[] ofDocuments = bytes("01" + REVISION + "00000004 0000000000000005");
        assertThat(ChangelogFormat.encode(progress, 5, null)).isEqualTo(ofDocuments);
        assertThat(ChangelogFormat.decodeInternalPosition(ofDocuments)).hasValue(5);
        assertThat(ChangelogFormat.decodeInternalPosition(ChangelogFormat.encode(progress)))
                .isEmpty();
    }

    @Test
    void stampsKeepTheirBytes() {
        DocumentState tombstone = new DocumentState.Tombstone(new Revision(1, 2, 3), 4);
        Map.of(
                        ChangeStamp.of(7, 9, 8, 3), "0000000000000009 02 0000000000000001 0000000000000006",
                        ChangeStamp.of(7, 5).copiedTo(9), "0000000000000009 ff 0000000000000005")
                .forEach((stamp, hex) -> {
                    byte[] value = bytes("01 03 0000000000000007" + hex + "02" + REVISION + "0000000000000004");
                    assertThat(ChangelogFormat.encode(tombstone, stamp)).isEqualTo(value);
                    assertThat(ChangelogFormat.stampOfDocument(value)).hasValue(stamp);
                    assertThat(ChangelogFormat.decodeDocument(value)).isEqualTo(tombstone);
                });
        byte[] marker = bytes("01" + REVISION + "00000004 0000000000000005 0000000000000007 0000000000000009 00");
        assertThat(ChangelogFormat.encode(new PartitionProgress(1, 2, 3, 4), 5, ChangeStamp.of(7, 9)))
                .isEqualTo(marker);
        assertThat(ChangelogFormat.stampOfMarker(marker)).hasValue(ChangeStamp.of(7, 9));
    }

    @Test
    void thePartsOfABackupKeepTheirBytes() {
        String withoutClock =
                "01" + INDEX_BYTES + "0000000000000003 00000001 0000000000000004 00000001 0000000161 000000027b7d";
        assertThat(new BackupManifest(INDEX, 3, List.of(4L), ImmutableSortedMap.of("a", EMPTY.bytes()), 5).encode())
                .isEqualTo(bytes(withoutClock + "0000000000000005"));
        assertThat(BackupManifest.decode(bytes(withoutClock + "0000000000000005"))
                        .clock())
                .isEqualTo(5);
        assertThat(BackupManifest.decode(bytes(withoutClock)).clock()).isEqualTo(3);
        assertThat(new BackupPage(List.of(new BackupPage.Entry(true, new byte[] {2}, new byte[] {3})), false).encode())
                .isEqualTo(bytes("01 00000001 01 0000000102 0000000103 00"));
    }

    @Test
    void aLaterFormatOrAnUnknownCommandIsRefusedByName() {
        assertThatThrownBy(() -> CommandFormat.decode(bytes("02"))).hasMessageContaining("format version 2");
        assertThatThrownBy(() -> CommandFormat.decode(bytes(ENVELOPE + "63")))
                .hasMessageContaining("command of kind 99");
    }

    private static Arguments restore(BackupRestoreStep step, String hex) {
        return Arguments.of(new Command.Restore(INDEX, step), "40" + INDEX_BYTES + hex);
    }

    private static Command write(WriteAction action, WriteCondition condition) {
        return new Command.Write(List.of(new Operation(KEY, 4, "r", action, condition)));
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
