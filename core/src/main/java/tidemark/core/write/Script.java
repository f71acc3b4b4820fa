package tidemark.core.write;

import tidemark.core.json.Source;

/** An update script in Painless, and its {@code params}. */
public record Script(String source, Source params) {}
