package tidemark.script.library;

import org.jspecify.annotations.Nullable;

/** A lambda, bound to the run that created it. It can only be passed as an argument, so a script cannot recurse. */
@FunctionalInterface
public interface ScriptLambda {
    @Nullable
    Object call(@Nullable Object[] arguments);
}
