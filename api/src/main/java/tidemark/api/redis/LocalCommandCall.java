package tidemark.api.redis;

import java.util.List;
import tidemark.core.keys.RedisArguments;

/** A command that needs no key, with the words after its name. */
record LocalCommandCall(RedisClientState client, RedisContext surroundings, List<byte[]> arguments) {
    int count() {
        return arguments.size();
    }

    byte[] bytes(int at) {
        return arguments.get(at);
    }

    String keyword(int at) {
        return RedisArguments.keyword(bytes(at));
    }
}
