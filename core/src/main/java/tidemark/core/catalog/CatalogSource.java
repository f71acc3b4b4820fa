package tidemark.core.catalog;

import java.time.Duration;
import tidemark.core.log.CatalogEntries;

/** Reads the stored catalog. Any thread may call. */
public interface CatalogSource {
    /** Returns the catalog as it was at some moment during the call, or fails as unavailable after the timeout. */
    CatalogEntries current(Duration timeout);
}
