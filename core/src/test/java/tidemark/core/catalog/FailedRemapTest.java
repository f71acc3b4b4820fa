package tidemark.core.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.json.JsonCursor;

class FailedRemapTest {
    private static final Failure REFUSAL = ErrorType.DOCUMENT_PARSING.failure(
            "failed to parse field [a] of type [long] in document with id 'ada'. Preview of field's value: 'se\ncret'");

    @Test
    void theStoredErrorNamesTheFieldAndQuotesNoValue() {
        assertThat(new Remap.Failed(1, Remap.misfit("ada", REFUSAL))
                        .toStored()
                        .path("reason")
                        .asText())
                .isEqualTo("a stored document does not fit the new mapping: failed to parse field [a] of type [long]");
    }

    @Test
    void anErrorThatAnEarlierBuildStoredIsReadWithoutItsValue() {
        Remap earlier = new Remap.Failed(
                1,
                REFUSAL.prefixed("the stored document [ada] does not fit the new mapping: ")
                        .with("id", "ada"));

        assertThat(Remap.fromStored(JsonCursor.of(earlier.toStored(), "remap", ErrorType.PARSING)))
                .isEqualTo(new Remap.Failed(1, Remap.misfit("ada", REFUSAL)));
    }
}
