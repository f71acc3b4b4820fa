package tidemark.api.rest.cluster;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;

/** Who this node is, and where clients reach it. */
public record NodeIdentity(String name, String clusterName, String clusterUuid, InetSocketAddress httpAddress) {

    public String ip() {
        return InetAddresses.toAddrString(httpAddress.getAddress());
    }

    String publishAddress() {
        return HostAndPort.fromParts(ip(), httpAddress.getPort()).toString();
    }
}
