package tidemark.core.keys.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;
import tidemark.core.keys.KeyLimits;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;

/** Implements {@code JSON.GET}. */
final class JsonGetCommand {
    private static final int MAX_PATHS = 64;

    private JsonGetCommand() {}

    /**
     * Returns the document if no path is given, an array of matches for one path, and an object of such arrays for
     * several.
     */
    static RedisReply get(List<byte[]> words, @Nullable Source document) {
        if (words.size() > MAX_PATHS) {
            throw RedisException.error("JSON.GET takes at most " + MAX_PATHS + " paths");
        }
        Map<String, JsonPath> paths = new LinkedHashMap<>();
        words.forEach(word -> paths.put(new String(word, UTF_8), JsonPath.parse(word)));
        if (document == null) {
            return RedisReply.NIL;
        }
        if (paths.isEmpty() || paths.keySet().equals(Set.of("."))) {
            return RedisReply.of(document.bytes());
        }
        Map<String, @Nullable Object> root = document.toMap();

        long size = 0;
        for (Map.Entry<String, JsonPath> path : paths.entrySet()) {
            byte[] matches = Source.bytesOf(path.getValue().matchesIn(root));
            size += matches.length;
            if (size > KeyLimits.MAX_STRING_BYTES) {
                throw RedisException.error("the reply would be longer than " + KeyLimits.MAX_STRING_BYTES + " bytes");
            }
            if (words.size() == 1) {
                return RedisReply.of(matches);
            }
        }
        return RedisReply.of(Source.bytesOf(Maps.transformValues(paths, path -> path.matchesIn(root))));
    }
}
