package tidemark.topology.keys.stored;

/**
 * What a key holds, or where to find it.
 *
 * @param id under which its entries lie; {@link #INLINE} for a short string, which has none
 * @param size the bytes of a string, or the elements of a collection
 * @param mark the position of a list's head, or the number of pages that a sorted set has ever had
 */
public record ValueDescriptor(RedisType kind, long id, long size, long mark, byte[] inline) {
    static final long INLINE = 0;
    static final ValueDescriptor NONE = apart(RedisType.NONE, INLINE, 0, 0);

    static ValueDescriptor apart(RedisType kind, long id, long size, long mark) {
        return new ValueDescriptor(kind, id, size, mark, new byte[0]);
    }
}
