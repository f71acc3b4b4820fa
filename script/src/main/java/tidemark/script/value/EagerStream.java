package tidemark.script.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A script's stream. Unlike a Java stream it is eager: each stage is computed in full when it is called. */
public record EagerStream(List<@Nullable Object> elements) {}
