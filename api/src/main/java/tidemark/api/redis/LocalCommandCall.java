package tidemark.api.redis;

import java.util.List;
import tidemark.core.keys.RedisArguments;

/** One call of a command that uses no key and runs on this node. The arguments are the words after its name. */
record LocalCommandCall(RedisClientState client, RedisContext context, List<byte[]> arguments) {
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
