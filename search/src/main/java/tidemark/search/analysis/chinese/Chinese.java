package tidemark.search.analysis.chinese;

import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.Query;

/** The analyzer {@code chinese}. The index holds each piece, each {@link Pair}, and each pair's loose forms. */
public final class Chinese {
    private Chinese() {}

    public static Analyzer indexing() {
        return new StackAnalyzer(text -> {
            Pieces pieces = Pieces.words(text);
            return Iterators.transform(pieces, piece -> stack(piece, pieces));
        });
    }

    /** Gives pieces alone, which suits phrases and completion; {@code match} goes by {@link MatchShape}. */
    public static Analyzer searching() {
        return new Searching();
    }

    /** Gives pieces alone too, as filters such as synonyms cannot work on stacked tokens. */
    public static Tokenizer tokenizer() {
        return new StackTokenizer(Chinese::pieces);
    }

    private static Iterator<List<Token>> pieces(String text) {
        return Iterators.transform(Pieces.words(text), piece -> List.of(Token.of(piece)));
    }

    private static List<Token> stack(Piece piece, Pieces following) {
        List<Token> tokens = new ArrayList<>();
        tokens.add(Token.of(piece));
        if (following.hasNext() && following.peek().joined()) {
            Pair pair = new Pair(piece, following.peek());
            int end = pair.right().end();
            tokens.add(new Token(pair.term(), piece.start(), end, Token.PAIR));
            pair.looseTerms().forEach(loose -> tokens.add(new Token(loose, piece.start(), end, Token.LOOSE_PAIR)));
        }
        return tokens;
    }

    private static final class Searching extends StackAnalyzer implements MatchShape {
        Searching() {
            super(Chinese::pieces);
        }

        @Override
        public Optional<Query> match(String field, String text, IntUnaryOperator required, Function<Term, Query> word) {
            List<List<Piece>> runs = Pieces.words(text).runs();
            return runs.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new ChineseMatch(field, runs, word).requiring(required));
        }
    }
}
