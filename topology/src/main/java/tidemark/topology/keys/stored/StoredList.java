package tidemark.topology.keys.stored;

import java.util.List;
import java.util.SortedSet;
import java.util.stream.LongStream;

/** A list, opened for one command. Its elements are stored at consecutive positions, which may be negative. */
public final class StoredList {
    public enum End {
        LEFT,
        RIGHT
    }

    private final CollectionHandle handle;
    private long head;
    private long size;

    public StoredList(Database database, byte[] key) {
        handle = new CollectionHandle(database, key, RedisType.LIST);
        head = handle.found().mark();
        size = handle.found().size();
    }

    public long size() {
        return size;
    }

    public byte[] get(long index) {
        return handle.store().require(keyOf(index)).rest();
    }

    public List<byte[]> between(long from, long to) {
        return LongStream.range(from, to).mapToObj(this::get).toList();
    }

    public void set(long index, byte[] element) {
        handle.store().putBytes(keyOf(index), element);
    }

    public void push(End end, byte[] element) {
        insert(end == End.LEFT ? 0 : size, element);
    }

    public byte[] pop(End end) {
        byte[] element = get(end == End.LEFT ? 0 : size - 1);
        drop(end, 1);
        return element;
    }

    /** Inserts an element, moving the elements on the shorter side to make room. */
    public void insert(long index, byte[] element) {
        if (index < size - index) {
            head--;
            for (long to = 0; to < index; to++) {
                set(to, get(to + 1));
            }
        } else {
            for (long to = size; to > index; to--) {
                set(to, get(to - 1));
            }
        }
        size++;
        set(index, element);
    }

    /** Removes one or more elements, moving the elements on the shorter side to close the gaps. */
    public void remove(SortedSet<Long> indices) {
        boolean fromLeft = indices.last() < size - indices.first();
        long step = fromLeft ? -1 : 1;
        long to = fromLeft ? indices.last() : indices.first();
        for (long from = to; from >= 0 && from < size; from += step) {
            if (!indices.contains(from)) {
                set(to, get(from));
                to += step;
            }
        }
        drop(fromLeft ? End.LEFT : End.RIGHT, indices.size());
    }

    /** Keeps only a range. It copies the kept elements or deletes the others, whichever are fewer. */
    public void trim(long from, long to) {
        if (to - from < size / 2) {
            List<byte[]> kept = between(from, to);
            handle.abandonElements();
            size = 0;
            kept.forEach(element -> push(End.RIGHT, element));
        } else {
            drop(End.RIGHT, size - to);
            drop(End.LEFT, from);
        }
    }

    /** Saves the key. Call it once after all changes, and only if there were any. */
    public void save() {
        handle.save(size, head);
    }

    private void drop(End end, long count) {
        long first = end == End.LEFT ? 0 : size - count;
        for (long index = first; index < first + count; index++) {
            handle.store().remove(keyOf(index));
        }
        head += end == End.LEFT ? count : 0;
        size -= count;
    }

    private StoreKey keyOf(long index) {
        return handle.prefix().number(head + index);
    }
}
