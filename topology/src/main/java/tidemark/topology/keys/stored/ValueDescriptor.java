package tidemark.topology.keys.stored;

/**
 * Describes the value of a key. It holds a short string itself, and otherwise says where the value's entries are
 * stored.
 *
 * @param id the id under which the entries are stored, or {@link #INLINE} for a short string, which has none
 * @param size the number of bytes in a string, or of elements in a collection
 * @param mark the position of a list's head, or the highest page number that a sorted set has used
 */
public record ValueDescriptor(RedisType kind, long id, long size, long mark, byte[] inline) {
    static final long INLINE = 0;
    static final ValueDescriptor NONE = external(RedisType.NONE, INLINE, 0, 0);

    static ValueDescriptor external(RedisType kind, long id, long size, long mark) {
        return new ValueDescriptor(kind, id, size, mark, new byte[0]);
    }
}
