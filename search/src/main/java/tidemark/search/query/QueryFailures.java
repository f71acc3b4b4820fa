package tidemark.search.query;

import com.google.common.base.Ascii;
import java.util.function.Supplier;
import org.apache.lucene.index.ExitableDirectoryReader.ExitingReaderException;
import org.apache.lucene.search.FuzzyTermsEnum;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;

/** Converts the exceptions with which Lucene rejects an invalid or oversized query into client errors. */
public final class QueryFailures {
    private QueryFailures() {}

    static Query refusing(Supplier<Query> creation) {
        try {
            return creation.get();
        } catch (ExitingReaderException e) {
            // The searcher collects nothing from now on, and the search reports that it was stopped.
            return MatchNoDocsQuery.INSTANCE;
        } catch (IndexSearcher.TooManyClauses e) {
            throw tooManyClauses();
        } catch (TooComplexToDeterminizeException | FuzzyTermsEnum.FuzzyTermsException | IllegalArgumentException e) {
            throw cannotCreate(Ascii.truncate(String.valueOf(e.getMessage()), 500, "..."));
        }
    }

    public static TidemarkException tooManyClauses() {
        String reason = "maxClauseCount is set to " + IndexSearcher.getMaxClauseCount();
        return ErrorType.QUERY_SHARD
                .failure("failed to create query: too many clauses; " + reason)
                .causedBy(new Failure("too_many_clauses", 400, reason))
                .exception();
    }

    /**
     * Creates the exception for a query that exceeds a limit. It has the type that Lucene would throw, so that a
     * lenient query does not ignore it as a type mismatch.
     */
    static IllegalArgumentException limit(String reason) {
        return new IllegalArgumentException(reason);
    }

    static TidemarkException cannotCreate(String reason) {
        return ErrorType.QUERY_SHARD.exception("failed to create query: " + reason);
    }
}
