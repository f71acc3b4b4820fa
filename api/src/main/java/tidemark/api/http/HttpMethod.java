package tidemark.api.http;

/** The HTTP methods that routes answer. A reply to {@code HEAD} is sent without its body. */
public enum HttpMethod {
    GET,
    HEAD,
    POST,
    PUT,
    DELETE
}
