package tidemark.api.node;

import java.nio.ByteBuffer;

/**
 * What precedes each message on a connection between nodes.
 *
 * @param type one of this class's constants, which must never change their meaning
 * @param action the id of a request's action, and 0 in other messages
 * @param call the number that the caller gave the call, and 0 in the handshake
 * @param length the number of bytes that follow
 */
record MessageHeader(int type, int action, long call, int length) {
    static final int BYTES = Byte.BYTES + Short.BYTES + Long.BYTES + Integer.BYTES;

    static final int HANDSHAKE = 1;

    /** The callee ends the handshake, and gives its reason as text. */
    static final int REFUSAL = 2;

    static final int REQUEST = 3;
    static final int RESPONSE = 4;
    static final int FAILURE = 5;
    static final int CANCEL = 6;

    /** The call did not run, and must be sent again with the definitions of its indices. */
    static final int NEEDS_DEFINITIONS = 7;

    static MessageHeader read(ByteBuffer in) {
        return new MessageHeader(
                Byte.toUnsignedInt(in.get()), Short.toUnsignedInt(in.getShort()), in.getLong(), in.getInt());
    }

    void write(ByteBuffer out) {
        out.put((byte) type).putShort((short) action).putLong(call).putInt(length);
    }
}
