package tidemark.script.value;

import org.jspecify.annotations.Nullable;

/** Applies Java's operators, including their overflow behaviour, to operands whose types are known only at run time. */
public final class Arithmetic {
    private Arithmetic() {}

    /** Applies any operator except the logical AND and OR, which short-circuit. */
    public static Object apply(Operator operator, @Nullable Object left, @Nullable Object right, ScriptBudget budget) {
        if (operator == Operator.ADD && (left instanceof String || right instanceof String)) {
            return concatenate(left, right, budget);
        }
        ScriptType leftType = ScriptType.of(left);
        ScriptType rightType = ScriptType.of(right);
        Object result = null;
        if (leftType.isNumeric() && rightType.isNumeric()) {
            Number first = TypeConversions.number(left);
            Number second = TypeConversions.number(right);
            ScriptType type = operator.promote(leftType, rightType);
            if (!type.isWhole()) {
                result = fractional(operator, type, first, second);
            } else if (rightType.isWhole()) {
                result = whole(operator, type, first.longValue(), second.longValue());
            }
        } else if (operator == Operator.EQUAL || operator == Operator.UNEQUAL) {
            result = ValueOperations.equal(left, right, budget) == (operator == Operator.EQUAL);
        } else if (left instanceof Boolean first && right instanceof Boolean second) {
            result = logical(operator, first, second);
        } else if (left == null || right == null) {
            throw ScriptException.nullPointer("apply [" + operator + "] to");
        }
        if (result == null) {
            throw ScriptException.of(
                    "class_cast_exception",
                    "cannot apply [" + operator + "] to types [" + leftType + "] and [" + rightType + "]");
        }
        return result;
    }

    public static String concatenate(@Nullable Object left, @Nullable Object right, ScriptBudget budget) {
        String first = ValueOperations.text(left, budget);
        String second = ValueOperations.text(right, budget);
        budget.characters((long) first.length() + second.length());
        return first + second;
    }

    private static @Nullable Object whole(Operator operator, ScriptType type, long left, long right) {
        if (right == 0 && (operator == Operator.DIVIDE || operator == Operator.REMAINDER)) {
            throw ScriptException.of("arithmetic_exception", "/ by zero");
        }
        if (operator.isTest()) {
            return ordered(operator, Long.compare(left, right));
        }
        // The low half of a long result is the int result, except for shifts.
        boolean narrow = type == ScriptType.INT;
        int distance = (int) right & (narrow ? Integer.SIZE - 1 : Long.SIZE - 1);
        long result = switch (operator) {
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case SHIFT_LEFT -> left << distance;
            case SHIFT_RIGHT -> left >> distance;
            case SHIFT_RIGHT_UNSIGNED -> (narrow ? Integer.toUnsignedLong((int) left) : left) >>> distance;
            case BIT_AND -> left & right;
            case BIT_XOR -> left ^ right;
            default -> left | right;
        };
        return TypeConversions.cast(result, type);
    }

    private static @Nullable Object fractional(Operator operator, ScriptType type, Number first, Number second) {
        // A double has enough digits that computing in it and rounding to a float gives the float result.
        double left = type == ScriptType.FLOAT ? first.floatValue() : first.doubleValue();
        double right = type == ScriptType.FLOAT ? second.floatValue() : second.doubleValue();
        if (operator.isTest()) {
            return (Double.isNaN(left) || Double.isNaN(right))
                    ? operator == Operator.UNEQUAL
                    : ordered(operator, left == right ? 0 : Double.compare(left, right));
        }
        return switch (operator) {
            case MULTIPLY -> TypeConversions.cast(left * right, type);
            case DIVIDE -> TypeConversions.cast(left / right, type);
            case REMAINDER -> TypeConversions.cast(left % right, type);
            case ADD -> TypeConversions.cast(left + right, type);
            case SUBTRACT -> TypeConversions.cast(left - right, type);
            default -> null;
        };
    }

    private static boolean ordered(Operator operator, int order) {
        return switch (operator) {
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
            case EQUAL -> order == 0;
            default -> order != 0;
        };
    }

    private static @Nullable Boolean logical(Operator operator, boolean left, boolean right) {
        return switch (operator) {
            case BIT_AND -> left && right;
            case BIT_XOR -> left != right;
            case BIT_OR -> left || right;
            default -> null;
        };
    }
}
