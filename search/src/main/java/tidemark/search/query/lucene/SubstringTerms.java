package tidemark.search.query.lucene;

import java.io.IOException;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.automaton.ByteRunAutomaton;
import org.jspecify.annotations.Nullable;

/** Terms that may be able to find a substring faster than by stepping through all of them. */
public interface SubstringTerms {
    /**
     * Returns the terms that a pattern accepts, or null if there is no faster way.
     *
     * @param literal a part of every term that the pattern accepts; not empty
     */
    @Nullable
    TermsEnum containing(BytesRef literal, ByteRunAutomaton pattern) throws IOException;
}
