package tidemark.cluster.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tidemark.core.error.Failure;
import tidemark.core.write.WriteOutcome;

/** The bytes here are spelled out from docs/formats.md. */
class MemoFormatTest {
    private static final String SEVEN = "0000000000000007";
    private static final Failure FAILURE = new Failure("t", 400, "r");
    private static final String FAILURE_BYTES = "0000000174 00000190 0000000172 000000027b7d 00";

    static Stream<Arguments> everyMemoKeepsItsBytes() {
        return Stream.of(
                Arguments.of(
                        new Memo.Writes(List.of(new Memo.Write(7, "a", "b"))),
                        "01 00000001" + SEVEN + "0000000161 0000000162"),
                Arguments.of(
                        new Memo.Steps(7, List.of(new Memo.Step(3, "a", new UUID(7, 7), "b"))),
                        "02" + SEVEN + "00000001 00000003 0000000161" + SEVEN + SEVEN + "0000000162"),
                refusal(
                        new Receipt.OfWrite(new WriteResult("a", null, new WriteOutcome.Failed(FAILURE))),
                        "01 0000000161 00"),
                refusal(new Receipt.OfTransaction(new TransactionResult.RolledBack(2, FAILURE)), "02 00000002"),
                refusal(new Receipt.Declined(FAILURE), "03"));
    }

    @ParameterizedTest
    @MethodSource
    void everyMemoKeepsItsBytes(Memo memo, String hex) {
        byte[] bytes = HexFormat.of().parseHex("01" + hex.replace(" ", ""));

        assertThat(MemoFormat.encode(memo)).isEqualTo(bytes);
        assertThat(MemoFormat.decode(bytes)).isEqualTo(memo);
    }

    private static Arguments refusal(Receipt receipt, String hex) {
        return Arguments.of(
                new Memo.Refusals(List.of(new Memo.Refusal(7, receipt))), "03 00000001" + SEVEN + hex + FAILURE_BYTES);
    }
}
