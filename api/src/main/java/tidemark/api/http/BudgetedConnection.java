package tidemark.api.http;

import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpCompliance;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpParser;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.internal.HttpConnection;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.memory.SlowClients;

/**
 * An HTTP connection that counts against the node's connection limit, and charges long request heads to the memory
 * budget as they arrive. Jetty parses the head (the request line and the headers) before it calls any handler, so only
 * the connection can do this.
 */
final class BudgetedConnection extends HttpConnection {
    /** A header of four bytes becomes three objects. */
    private static final int HEAP_PER_HEAD_BYTE = 24;

    private static final int FREE_HEAD_BYTES = 1024;

    private final MemoryBudget budget;

    /** Jetty keeps its buffers at the size of the longest head, so this never shrinks. */
    private final MemoryBudget.Reservation heads;

    private SlowClients.@Nullable Wait waitForHead;
    private boolean counted;

    BudgetedConnection(HttpConfiguration http, Connector connector, EndPoint endPoint, MemoryBudget budget) {
        super(http, connector, endPoint);
        this.budget = budget;
        this.heads = budget.newReservation();
    }

    @Override
    public void onOpen() {
        if (tryCount()) {
            super.onOpen();
        } else {
            getEndPoint().close();
        }
    }

    @Override
    public void onClose(Throwable cause) {
        release();
        super.onClose(cause);
    }

    @Override
    protected HttpParser newHttpParser(HttpCompliance compliance) {
        HttpParser.RequestHandler handler =
                (HttpParser.RequestHandler) super.newHttpParser(compliance).getHandler();
        HttpParser parser = new HeadParser(handler, getHttpConfiguration().getRequestHeaderSize(), compliance);
        // Jetty's cache of a connection's headers would be many times the size of an idle connection.
        parser.setHeaderCacheSize(0);
        return parser;
    }

    private synchronized boolean tryCount() {
        counted = getEndPoint().isOpen() && budget.connections().tryAcquire();
        return counted;
    }

    private synchronized void release() {
        if (counted) {
            counted = false;
            budget.connections().release();
            stopWaiting();
            heads.close();
        }
    }

    /**
     * Charges the head, and returns whether the budget had room. The client counts as slow until the head is complete.
     */
    private synchronized boolean chargeHead(int bytes, boolean isNewRequest) {
        if (!counted) {
            return false;
        }
        if (isNewRequest) {
            stopWaiting();
        }
        if (waitForHead == null) {
            waitForHead = heads.awaitClient(getEndPoint()::close);
        }
        return heads.tryGrowTo((long) bytes * HEAP_PER_HEAD_BYTE);
    }

    private synchronized void stopWaiting() {
        if (waitForHead != null) {
            waitForHead.close();
            waitForHead = null;
        }
    }

    private final class HeadParser extends HttpParser {
        private int longestHead;

        HeadParser(HttpParser.RequestHandler handler, int maxHeadBytes, HttpCompliance compliance) {
            super(handler, maxHeadBytes, compliance);
        }

        @Override
        public boolean parseNext(ByteBuffer buffer) {
            if (inHeaderState() && buffer.hasRemaining()) {
                boolean isNew = isStart();
                longestHead = Math.max(longestHead, (isNew ? 0 : getHeaderLength()) + headBytesIn(buffer));
                if (longestHead > FREE_HEAD_BYTES && !chargeHead(longestHead, isNew)) {
                    // The connection is closed without a reply. After a reply, Jetty would keep what it has parsed
                    // until the client disconnects.
                    BufferUtil.clear(buffer);
                    getEndPoint().close();
                    return false;
                }
            }
            boolean wasInHead = inHeaderState();
            boolean isHandled = super.parseNext(buffer);
            if (longestHead > FREE_HEAD_BYTES && (!inHeaderState() || isStart())) {
                stopWaiting();
                // Only closing the connection gives this memory back, so idle connections must not collect it all.
                if (wasInHead && !inHeaderState() && budget.isUnderPressure()) {
                    getGenerator().setPersistent(false);
                }
            }
            if (inHeaderState()
                    && !isStart()
                    && System.nanoTime() - getBeginNanoTime()
                            > budget.clientTimeout().toNanos()) {
                badMessage(new HttpException.RuntimeException(
                        HttpStatus.REQUEST_TIMEOUT_408, "its headers arrived too slowly"));
            }
            return isHandled;
        }

        /** Counts the bytes before the blank line that ends a head, or all the bytes if that line has not arrived. */
        private static int headBytesIn(ByteBuffer buffer) {
            int lineLength = 1;
            for (int at = buffer.position(); at < buffer.limit(); at++) {
                byte letter = buffer.get(at);
                if (letter == '\n' && lineLength == 0) {
                    return at - buffer.position();
                }
                lineLength = letter == '\n' ? 0 : letter == '\r' ? lineLength : lineLength + 1;
            }
            return buffer.remaining();
        }
    }
}
