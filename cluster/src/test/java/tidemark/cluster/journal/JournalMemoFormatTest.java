package tidemark.cluster.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tidemark.cluster.transaction.TransactionResult;
import tidemark.cluster.write.WriteResult;
import tidemark.core.error.Failure;
import tidemark.core.write.WriteOutcome;

/** The bytes here are spelled out from docs/internals/formats.md. */
class JournalMemoFormatTest {
    private static final String SEVEN = "0000000000000007";
    private static final Failure FAILURE = new Failure("t", 400, "r");
    private static final String FAILURE_BYTES = "0000000174 00000190 0000000172 000000027b7d 00";

    static Stream<Arguments> everyMemoKeepsItsBytes() {
        return Stream.of(
                Arguments.of(
                        new JournalMemo.Writes(List.of(new JournalMemo.Write(7, "a", "b"))),
                        "01 00000001" + SEVEN + "0000000161 0000000162"),
                Arguments.of(
                        new JournalMemo.Steps(7, List.of(new JournalMemo.Step(3, "a", new UUID(7, 7), "b"))),
                        "02" + SEVEN + "00000001 00000003 0000000161" + SEVEN + SEVEN + "0000000162"),
                refusal(
                        new RecordedResult.OfWrite(new WriteResult("a", null, new WriteOutcome.Failed(FAILURE))),
                        "01 0000000161 00"),
                refusal(new RecordedResult.OfTransaction(new TransactionResult.RolledBack(2, FAILURE)), "02 00000002"),
                refusal(new RecordedResult.Declined(FAILURE), "03"));
    }

    @ParameterizedTest
    @MethodSource
    void everyMemoKeepsItsBytes(JournalMemo memo, String hex) {
        byte[] bytes = HexFormat.of().parseHex("01" + hex.replace(" ", ""));

        assertThat(JournalMemoFormat.encode(memo)).isEqualTo(bytes);
        assertThat(JournalMemoFormat.decode(bytes)).isEqualTo(memo);
    }

    private static Arguments refusal(RecordedResult receipt, String hex) {
        return Arguments.of(
                new JournalMemo.Refusals(List.of(new JournalMemo.Refusal(7, receipt))),
                "03 00000001" + SEVEN + hex + FAILURE_BYTES);
    }
}
