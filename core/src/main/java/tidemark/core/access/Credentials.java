package tidemark.core.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** The credentials that a node accepts. Any one of them gives full access. If there are none, authentication is off. */
public record Credentials(ImmutableList<Credential> all) {
    public static final Credentials NONE = new Credentials(ImmutableList.of());

    private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();
    private static final Splitter PAIR = Splitter.on(':').limit(2);

    public boolean areRequired() {
        return !all.isEmpty();
    }

    /** Checks the arguments of Redis's {@code AUTH}, in which the name is optional. */
    public boolean accepts(Optional<String> name, String secret) {
        return all.stream().anyMatch(known -> known.matches(name.orElse(known.name()), secret));
    }

    /** Checks the value of an {@code Authorization} header. */
    public boolean acceptsHeader(String authorization) {
        List<String> words = WORDS.splitToList(authorization);
        List<String> pair = words.size() == 2 ? decode(words.getLast()) : List.of();
        return pair.size() == 2
                && all.stream()
                        .anyMatch(known -> known.scheme().isCalled(words.getFirst())
                                && known.matches(pair.getFirst(), pair.getLast()));
    }

    /** Returns the {@code WWW-Authenticate} values to send when authentication fails. */
    public List<String> challenges() {
        return all.stream().map(known -> known.scheme().challenge()).toList();
    }

    private static List<String> decode(String token) {
        try {
            return PAIR.splitToList(new String(Base64.getDecoder().decode(token), UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return List.of();
        }
    }
}
