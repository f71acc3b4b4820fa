package tidemark.search.query.lucene;

import org.apache.lucene.index.Term;
import org.apache.lucene.search.AutomatonQuery;
import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.apache.lucene.util.automaton.Automaton;

/** Matches the terms that an automaton accepts, and displays itself as the automaton's source pattern. */
public final class PatternQuery extends AutomatonQuery {
    public PatternQuery(Term pattern, Automaton automaton, RewriteMethod rewrite) {
        super(pattern, automaton, false, rewrite);
    }

    @Override
    public String toString(String defaultField) {
        return field.equals(defaultField) ? term.text() : term.toString();
    }
}
