package tidemark.search.highlight;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.lucene.search.highlight.SimpleHTMLEncoder;
import tidemark.core.json.JsonCursor;
import tidemark.search.query.Clause;
import tidemark.search.query.QueryDslParser;

/**
 * The options that say how one field is highlighted.
 *
 * @param fragments the maximum number of fragments; zero returns whole values
 * @param noMatchSize how much of the field's beginning to return if nothing in it matched
 * @param maxAnalyzedOffset where to stop analyzing; without it, a text longer than the index's limit is rejected
 * @param matchedFields other fields with the same text, whose matches count too
 */
record HighlightOptions(
        Type type,
        String preTag,
        String postTag,
        boolean escapeHtml,
        int fragmentSize,
        int fragments,
        int noMatchSize,
        boolean bestFirst,
        boolean requireFieldMatch,
        Optional<Clause> query,
        Optional<Integer> maxAnalyzedOffset,
        Boundary boundary,
        Locale locale,
        Fragmenter fragmenter,
        List<String> matchedFields) {

    /** The accepted options. The last five are ignored, because they affect no highlighter that Tidemark has. */
    private static final ImmutableList<String> KEYS = ImmutableList.of(
            "type",
            "pre_tags",
            "post_tags",
            "tags_schema",
            "encoder",
            "fragment_size",
            "number_of_fragments",
            "no_match_size",
            "order",
            "require_field_match",
            "highlight_query",
            "max_analyzed_offset",
            "boundary_scanner",
            "boundary_scanner_locale",
            "fragmenter",
            "matched_fields",
            "boundary_chars",
            "boundary_max_scan",
            "phrase_limit",
            "fragment_offset",
            "force_source");

    enum Type {
        UNIFIED,
        PLAIN
    }

    enum Boundary {
        SENTENCE,
        WORD
    }

    enum Fragmenter {
        SPAN,
        SIMPLE
    }

    private enum Encoder {
        DEFAULT,
        HTML
    }

    private enum Order {
        NONE,
        SCORE
    }

    private enum TagsSchema {
        DEFAULT,
        STYLED
    }

    static HighlightOptions parse(JsonCursor options) {
        options.allowing(KEYS);
        if (options.has("pre_tags") && !options.has("post_tags")) {
            throw options.error("pre_tags are set but post_tags are not set");
        }
        boolean styled = options.oneOf("tags_schema", TagsSchema.DEFAULT) == TagsSchema.STYLED;
        return new HighlightOptions(
                options.oneOf("type", Type.UNIFIED),
                tag(options, "pre_tags", styled ? "<em class=\"hlt1\">" : "<em>"),
                tag(options, "post_tags", "</em>"),
                options.oneOf("encoder", Encoder.DEFAULT) == Encoder.HTML,
                amount(options, "fragment_size", 100),
                amount(options, "number_of_fragments", 5),
                amount(options, "no_match_size", 0),
                options.oneOf("order", Order.NONE) == Order.SCORE,
                options.bool("require_field_match", true),
                options.optional("highlight_query").map(QueryDslParser::parse),
                options.optional("max_analyzed_offset").map(HighlightOptions::offsetLimit),
                options.oneOf("boundary_scanner", Boundary.SENTENCE),
                Locale.forLanguageTag(options.string("boundary_scanner_locale", "")),
                options.oneOf("fragmenter", Fragmenter.SPAN),
                options.optional("matched_fields").map(JsonCursor::strings).orElse(List.of()));
    }

    /** Returns the text of a fragment with tags around its matches. */
    String render(HighlightFragment fragment) {
        StringBuilder out = new StringBuilder();
        int done = fragment.start();
        for (MatchSpan mark : fragment.marks()) {
            out.append(encode(fragment.text().substring(done, mark.start())))
                    .append(preTag)
                    .append(encode(fragment.text().substring(mark.start(), mark.end())))
                    .append(postTag);
            done = mark.end();
        }
        return out.append(encode(fragment.text().substring(done, fragment.end())))
                .toString();
    }

    private String encode(String text) {
        return escapeHtml ? SimpleHTMLEncoder.htmlEncode(text) : text;
    }

    private static String tag(JsonCursor options, String key, String fallback) {
        List<String> tags = options.optional(key).map(JsonCursor::strings).orElse(List.of(fallback));
        if (tags.isEmpty()) {
            throw options.error("[" + key + "] must hold a tag");
        }
        return tags.getFirst();
    }

    /** Reads a numeric option. Clients send -1 for an option that is not set. */
    private static int amount(JsonCursor options, String key, int fallback) {
        int amount = options.integer(key, fallback);
        if (amount < -1) {
            throw options.error("[" + key + "] must not be negative, but was [" + amount + "]");
        }
        return amount == -1 ? fallback : amount;
    }

    private static int offsetLimit(JsonCursor value) {
        int limit = value.integer();
        if (limit == 0 || limit < -1) {
            throw value.error("[max_analyzed_offset] must be a positive integer, or -1");
        }
        return limit == -1 ? Integer.MAX_VALUE : limit;
    }
}
