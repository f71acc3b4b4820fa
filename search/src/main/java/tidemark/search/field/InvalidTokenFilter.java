package tidemark.search.field;

import java.io.IOException;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TermToBytesRefAttribute;
import org.apache.lucene.index.IndexWriter;
import org.jspecify.annotations.Nullable;

/**
 * Removes whatever would make Lucene reject a whole document. It drops immense tokens, repairs offsets that go
 * backwards, and ends the value where an analyzer fails. Each of these marks the field as ignored.
 * {@link AnalysisCheck} rejects a write that would lose text here, but a document that is already stored must be
 * indexed regardless.
 */
final class InvalidTokenFilter extends TokenFilter {
    static final String IMMENSE_TERM =
            "it gives an immense term, of more than " + IndexWriter.MAX_TERM_LENGTH + " bytes in UTF-8";

    /** A term of this many chars always fits, because no char takes more than three bytes in UTF-8. */
    private static final int SAFE_TERM_LENGTH = IndexWriter.MAX_TERM_LENGTH / 3;

    private final @Nullable CharTermAttribute chars = getAttribute(CharTermAttribute.class);
    private final TermToBytesRefAttribute bytes = getAttribute(TermToBytesRefAttribute.class);
    private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
    private final PositionIncrementAttribute increment = addAttribute(PositionIncrementAttribute.class);
    private final String field;
    private IgnoredFields ignored;
    private boolean started;
    private boolean abandoned;
    private int lastStart;

    private InvalidTokenFilter(TokenStream tokens, String field, IgnoredFields ignored) {
        super(tokens);
        this.field = field;
        this.ignored = ignored;
    }

    /** Lucene offers the stream of the field's previous value as {@code reuse}. */
    @SuppressWarnings("ReferenceEquality") // Streams are equal when their attributes are; only the same one will do.
    static TokenStream around(TokenStream tokens, @Nullable TokenStream reuse, String field, IgnoredFields ignored) {
        if (reuse instanceof InvalidTokenFilter guard && guard.input == tokens) {
            guard.ignored = ignored;
            return guard;
        }
        return new InvalidTokenFilter(tokens, field, ignored);
    }

    @Override
    public void reset() throws IOException {
        started = false;
        abandoned = false;
        lastStart = 0;
        try {
            input.reset();
        } catch (RuntimeException analyzerGaveUp) {
            abandon(analyzerGaveUp);
        }
    }

    @Override
    public boolean incrementToken() throws IOException {
        int skipped = 0;
        while (advance()) {
            if ((chars != null && chars.length() <= SAFE_TERM_LENGTH)
                    || bytes.getBytesRef().length <= IndexWriter.MAX_TERM_LENGTH) {
                increment.setPositionIncrement(Math.max(started ? 0 : 1, skipped + increment.getPositionIncrement()));
                started = true;
                repairOffsets();
                return true;
            }
            skipped += increment.getPositionIncrement();
            ignored.addLoss(field, IMMENSE_TERM);
        }
        return false;
    }

    @Override
    public void end() throws IOException {
        if (abandoned) {
            endAttributes();
        } else {
            input.end();
        }
        // The offsets of the field's next value count from here.
        if (offsets.endOffset() < lastStart) {
            offsets.setOffset(lastStart, lastStart);
        }
    }

    private boolean advance() throws IOException {
        try {
            return !abandoned && input.incrementToken();
        } catch (RuntimeException analyzerGaveUp) {
            abandon(analyzerGaveUp);
            return false;
        }
    }

    private void repairOffsets() {
        if (offsets.startOffset() < lastStart) {
            offsets.setOffset(lastStart, Math.max(lastStart, offsets.endOffset()));
            ignored.add(field);
        }
        lastStart = offsets.startOffset();
    }

    private void abandon(RuntimeException cause) {
        abandoned = true;
        ignored.addLoss(field, String.valueOf(cause.getMessage()));
    }
}
