package tidemark.script;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.script.ScriptRunner.failure;
import static tidemark.script.ScriptRunner.update;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptLimitsTest {
    private static final String DOUBLED =
            "def l = [1]; def m = [1]; for (int i = 0; i < 80; i++) { l = [l, l]; m = [m, m] } ";
    private static final String LONG_TEXT = "String s = 'a'; for (int i = 0; i < 20; i++) s += s; ";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while (true) {}",
                "String s = 'a'; while (true) s += s",
                "def l = [1]; while (true) l.addAll(l)",
                "def l = []; while (true) l.add(0, 1)",
                DOUBLED + "ctx._source.l = l",
                DOUBLED + "l.equals(m)",
                DOUBLED + "l.toString()",
                LONG_TEXT + "s.replace('a', s)",
                LONG_TEXT + "s.indexOf(s.substring(500000) + 'b')"
            })
    void aScriptThatExceedsItsStepOrMemoryBudgetIsStopped(String script) {
        assertThat(failure(script).cause().reason()).contains("exceeded its budget");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ctx._source.l = l", "l.toString()", "l.contains([l])", "ctx._source.self = ctx"})
    void aValueThatContainsItselfIsRefused(String use) {
        assertThat(failure("def l = []; l.add(l); " + use).cause().reason()).contains("contains itself");
    }

    @Test
    void aContainerIsNeverHashed() {
        assertThat(failure("def l = []; l.add(l); new HashSet(l)").cause().reason())
                .contains("set element must be");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "[", "!", "1 + ", "ctx.a = ", "ctx.get(", "true ? 1 : ", "[].forEach(x -> "})
    void deepNestingIsACompileError(String opening) {
        assertThat(failure("ctx.a = " + opening.repeat(4000) + "1").cause().reason())
                .contains("nested more than");
    }

    @Test
    void anOverlongScriptIsRefusedBeforeParsing() {
        assertThat(failure("ctx.a = 1;".repeat(7000)).reason()).contains("at most [65535] characters");
    }

    @Test
    void aLoopOverAHundredThousandElementsFits() {
        String document = "{'l':[" + "1,".repeat(99_999) + "1]}";

        assertThat(update(
                        document, "int sum = 0; for (n in ctx._source.l) { if (n > 0) sum += n } ctx._source.l = sum"))
                .isEqualTo("{'l':100000}");
    }
}
