package tidemark.search.suggest;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.search.IndexSearcher;
import tidemark.core.error.ErrorType;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.context.SearchDeadline;
import tidemark.search.fetch.SearchHit;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.SearchField;
import tidemark.search.field.TermsField;
import tidemark.search.sort.RankedDoc;

/**
 * What suggesters can use on one shard.
 *
 * @param dictionary the searcher's reader, without the terms that only deleted documents have
 * @param shard the shard's index among those of the search
 */
public record SuggestContext(
        IndexSchema schema,
        IndexSearcher searcher,
        IndexReader dictionary,
        int shard,
        Instant now,
        Fetcher fetcher,
        MemoryBudget.Account memory,
        SearchDeadline deadline) {

    /** Loads documents as the search would load its hits, in the order given. */
    @FunctionalInterface
    public interface Fetcher {
        List<SearchHit> fetch(List<RankedDoc> docs) throws IOException;
    }

    SearchField field(String name) {
        return schema.field(name)
                .orElseThrow(() -> ErrorType.ILLEGAL_ARGUMENT.exception("no mapping found for field [" + name + "]"));
    }

    TermsField termsField(String name, String suggester) {
        SearchField target = field(name);
        if (target instanceof TermsField terms) {
            return terms;
        }
        throw ErrorType.ILLEGAL_ARGUMENT.exception(
                "the [" + suggester + "] suggester needs a text or keyword field, but [" + name + "] is of type ["
                        + target.typeName() + "]");
    }
}
