package tidemark.topology.keys;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.StoredList;
import tidemark.topology.keys.stored.StoredList.End;

/** Commands on lists. */
final class ListCommands {
    private ListCommands() {}

    static StoredList open(KeyCommandCall call) {
        return new StoredList(call.database(), call.key());
    }

    static End end(KeyCommandCall call, int at) {
        return switch (call.keyword(at)) {
            case "LEFT" -> End.LEFT;
            case "RIGHT" -> End.RIGHT;
            default -> throw RedisException.syntax();
        };
    }

    static RedisReply push(KeyCommandCall call, End end) {
        StoredList list = open(call);
        call.from(1).forEach(element -> list.push(end, element));
        list.save();
        return RedisReply.of(list.size());
    }

    static RedisReply pushIfPresent(KeyCommandCall call, End end) {
        return open(call).size() == 0 ? RedisReply.of(0) : push(call, end);
    }

    static RedisReply pop(KeyCommandCall call, End end) {
        call.requireArity(call.count() <= 2);
        boolean counted = call.count() == 2;
        long count = counted ? call.notNegative(1) : 1;
        StoredList list = open(call);
        if (list.size() == 0) {
            return counted ? new RedisReply.NilArray() : RedisReply.NIL;
        }
        List<RedisReply> popped = new ArrayList<>();
        while (popped.size() < count && list.size() > 0) {
            popped.add(RedisReply.of(list.pop(end)));
        }
        if (count > 0) {
            list.save();
        }
        return counted ? RedisReply.array(popped) : popped.getFirst();
    }

    static RedisReply move(KeyCommandCall call, End from, End to) {
        StoredList source = open(call);
        if (source.size() == 0) {
            return RedisReply.NIL;
        }
        boolean rotates = Arrays.equals(call.key(), call.bytes(1));
        StoredList target = rotates ? source : new StoredList(call.database(), call.bytes(1));
        byte[] element = source.pop(from);
        target.push(to, element);
        target.save();
        if (!rotates) {
            source.save();
        }
        return RedisReply.of(element);
    }

    static RedisReply range(KeyCommandCall call) {
        long start = call.whole(1);
        long stop = call.whole(2);
        StoredList list = open(call);
        ElementRange span = ElementRange.ofIndices(start, stop, list.size());
        return RedisReply.strings(RedisReply.Shape.ARRAY, list.between(span.from(), span.to()));
    }

    static RedisReply get(KeyCommandCall call) {
        StoredList list = open(call);
        ElementRange span = list.size() == 0 ? ElementRange.EMPTY : indexed(call, list);
        return span.length() == 0 ? RedisReply.NIL : RedisReply.of(list.get(span.from()));
    }

    static RedisReply set(KeyCommandCall call) {
        StoredList list = open(call);
        if (list.size() == 0) {
            throw RedisException.error("no such key");
        }
        ElementRange span = indexed(call, list);
        if (span.length() == 0) {
            throw RedisException.error("index out of range");
        }
        list.set(span.from(), call.bytes(2));
        list.save();
        return RedisReply.OK;
    }

    static RedisReply insert(KeyCommandCall call) {
        int past = List.of("BEFORE", "AFTER").indexOf(call.keyword(1));
        if (past < 0) {
            throw RedisException.syntax();
        }
        StoredList list = open(call);
        SortedSet<Long> pivot = indicesOf(call.bytes(2), list, 1);
        if (pivot.isEmpty()) {
            return RedisReply.of(list.size() == 0 ? 0 : -1);
        }
        list.insert(pivot.first() + past, call.bytes(3));
        list.save();
        return RedisReply.of(list.size());
    }

    static RedisReply remove(KeyCommandCall call) {
        long count = call.whole(1);
        if (count == Long.MIN_VALUE) {
            throw RedisException.error(
                    "value is out of range, value must between " + -Long.MAX_VALUE + " and " + Long.MAX_VALUE);
        }
        StoredList list = open(call);
        SortedSet<Long> found = indicesOf(call.bytes(2), list, count == 0 ? Long.MAX_VALUE : count);
        if (!found.isEmpty()) {
            list.remove(found);
            list.save();
        }
        return RedisReply.of(found.size());
    }

    /** Runs LTRIM. As in Redis, it counts as a change for WATCH even when it keeps every element. */
    static RedisReply trim(KeyCommandCall call) {
        long start = call.whole(1);
        long stop = call.whole(2);
        StoredList list = open(call);
        if (list.size() > 0) {
            ElementRange kept = ElementRange.ofIndices(start, stop, list.size());
            list.trim(kept.from(), kept.to());
            list.save();
        }
        return RedisReply.OK;
    }

    private static ElementRange indexed(KeyCommandCall call, StoredList list) {
        return ElementRange.ofIndices(call.whole(1), call.whole(1), list.size());
    }

    /** Finds up to {@code count} occurrences of the element. A negative count searches from the tail. */
    private static SortedSet<Long> indicesOf(byte[] element, StoredList list, long count) {
        SortedSet<Long> found = new TreeSet<>();
        for (long seen = 0; seen < list.size() && found.size() < Math.abs(count); seen++) {
            long index = count < 0 ? list.size() - 1 - seen : seen;
            if (Arrays.equals(list.get(index), element)) {
                found.add(index);
            }
        }
        return found;
    }
}
