package tidemark.script.value;

import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The operators that stand between two operands. A higher precedence binds tighter. */
public enum Operator {
    MULTIPLY("*", 11),
    DIVIDE("/", 11),
    REMAINDER("%", 11),
    ADD("+", 10),
    SUBTRACT("-", 10),
    SHIFT_LEFT("<<", 9),
    SHIFT_RIGHT(">>", 9),
    SHIFT_RIGHT_UNSIGNED(">>>", 9),
    LESS("<", 8),
    AT_MOST("<=", 8),
    GREATER(">", 8),
    AT_LEAST(">=", 8),
    EQUAL("==", 6),
    UNEQUAL("!=", 6),
    BIT_AND("&", 5),
    BIT_XOR("^", 4),
    BIT_OR("|", 3),
    AND("&&", 2),
    OR("||", 1);

    public static final int INSTANCEOF_PRECEDENCE = 7;

    private static final ImmutableMap<String, Operator> BY_SYMBOL =
            Arrays.stream(values()).collect(ImmutableMap.toImmutableMap(Operator::toString, operator -> operator));

    private final String symbol;
    private final int precedence;

    Operator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    public static @Nullable Operator of(String symbol) {
        return BY_SYMBOL.get(symbol);
    }

    public int precedence() {
        return precedence;
    }

    /** Returns whether the result is a boolean whatever the operands are. */
    public boolean isTest() {
        return switch (this) {
            case LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL, AND, OR -> true;
            default -> false;
        };
    }

    /**
     * Returns the type in which this operator computes with two numeric types. A shift's distance does not widen it.
     */
    public ScriptType promote(ScriptType left, ScriptType right) {
        return left.promotedWith(precedence == SHIFT_LEFT.precedence ? left : right);
    }

    @Override
    public String toString() {
        return symbol;
    }
}
