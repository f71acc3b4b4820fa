package tidemark.cluster.transport;

import java.nio.ByteBuffer;

/** Converts arrays of primitives to bytes and back, so that the large arrays of aggregations are never boxed. */
final class PackedArrays {
    private PackedArrays() {}

    static byte[] pack(char[] values) {
        byte[] bytes = new byte[values.length * Character.BYTES];
        ByteBuffer.wrap(bytes).asCharBuffer().put(values);
        return bytes;
    }

    static char[] chars(byte[] bytes) {
        char[] values = new char[bytes.length / Character.BYTES];
        ByteBuffer.wrap(bytes).asCharBuffer().get(values);
        return values;
    }

    static byte[] pack(int[] values) {
        byte[] bytes = new byte[values.length * Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().put(values);
        return bytes;
    }

    static int[] ints(byte[] bytes) {
        int[] values = new int[bytes.length / Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().get(values);
        return values;
    }

    static byte[] pack(long[] values) {
        byte[] bytes = new byte[values.length * Long.BYTES];
        ByteBuffer.wrap(bytes).asLongBuffer().put(values);
        return bytes;
    }

    static long[] longs(byte[] bytes) {
        long[] values = new long[bytes.length / Long.BYTES];
        ByteBuffer.wrap(bytes).asLongBuffer().get(values);
        return values;
    }

    static byte[] pack(double[] values) {
        byte[] bytes = new byte[values.length * Double.BYTES];
        ByteBuffer.wrap(bytes).asDoubleBuffer().put(values);
        return bytes;
    }

    static double[] doubles(byte[] bytes) {
        double[] values = new double[bytes.length / Double.BYTES];
        ByteBuffer.wrap(bytes).asDoubleBuffer().get(values);
        return values;
    }
}
