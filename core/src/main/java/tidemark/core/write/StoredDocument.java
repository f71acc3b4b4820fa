package tidemark.core.write;

import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;

/** A live document, with the custom routing it was written under, if any. */
public record StoredDocument(Revision revision, @Nullable String routing, Source source) {}
