package tidemark.core.cluster;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/**
 * One run of one node.
 *
 * @param cluster the id of the log that it serves
 * @param run tells this process from an earlier or later one at the same address
 * @param replicaSet the searchable copy that its indexer holds a share of, if it has that role
 */
public record NodeInfo(String name, String cluster, UUID run, URI url, Set<Role> roles, String replicaSet) {

    public List<String> roleNames() {
        return roles.stream()
                .sorted()
                .map(role -> role.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    public boolean has(Role role) {
        return roles.contains(role);
    }
}
