package tidemark.script.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream. Each stage is computed in full when it is named. */
public record Sequence(List<@Nullable Object> elements) {}
