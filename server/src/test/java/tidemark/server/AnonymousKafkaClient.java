package tidemark.server;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.DescribeClusterRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.utils.Utils;

/**
 * Sends one request to a Kafka listener without logging in. Kafka's own clients cannot tell a refusal from an outage.
 */
public final class AnonymousKafkaClient {
    private AnonymousKafkaClient() {}

    /** Returns false if the listener closes the connection, and throws if nothing listens. */
    public static boolean isAnsweredAt(String host, int port) throws IOException {
        short version = 1;
        ByteBuffer request = new DescribeClusterRequest(new DescribeClusterRequestData(), version)
                .serializeWithHeader(new RequestHeader(ApiKeys.DESCRIBE_CLUSTER, version, "anonymous", 1));
        try (Socket socket = new Socket(host, port)) {
            socket.setSoTimeout(60_000);
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(request.remaining());
            out.write(Utils.toArray(request));
            return socket.getInputStream().read() >= 0;
        }
    }
}
