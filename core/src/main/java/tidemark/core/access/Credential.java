package tidemark.core.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** A user name with its password, or an API key's id with the key. */
public record Credential(Scheme scheme, String name, Secret secret) {

    /** The HTTP authentication scheme. Both schemes send their name and then {@code name:secret} in Base64. */
    public enum Scheme {
        BASIC("Basic", "Basic realm=\"security\", charset=\"UTF-8\""),
        API_KEY("ApiKey", "ApiKey");

        private final String word;
        private final String challenge;

        Scheme(String word, String challenge) {
            this.word = word;
            this.challenge = challenge;
        }

        boolean isCalled(String given) {
            return word.equalsIgnoreCase(given);
        }

        String challenge() {
            return challenge;
        }
    }

    /** Returns the value of the {@code Authorization} header that presents this credential. */
    public Secret authorization() {
        byte[] pair = (name + ":" + secret.reveal()).getBytes(UTF_8);
        return new Secret(scheme.word + " " + Base64.getEncoder().encodeToString(pair));
    }

    /** Checks the secret first, so that a wrong name takes as long as a right one. */
    boolean matches(String givenName, String givenSecret) {
        return secret.matches(givenSecret) && name.equals(givenName);
    }
}
