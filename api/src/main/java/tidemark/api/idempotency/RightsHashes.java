package tidemark.api.idempotency;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tidemark.core.access.Caller;
import tidemark.core.access.ClusterPrivilege;
import tidemark.core.access.Grants;
import tidemark.core.access.IndexGrant;
import tidemark.core.access.IndexPrivilege;

/**
 * Lists a caller's rights over HTTP as hashes, so that a partition can tell whether a resend has lost any. Rechecking the
 * request would not do: patterns, lookups and pipelines reach indices that it does not name.
 */
final class RightsHashes {
    /** The hashes are stored with every idempotency key, so more than this many are replaced by one hash of them all. */
    private static final int MAX_HASHES = 128;

    private RightsHashes() {}

    /** If one set contains another, its caller may do all that the other's may. */
    static ImmutableSortedSet<Long> of(Caller caller) {
        List<Grants> limits = caller.limits();
        // A further limit adds hashes but takes rights away, so the number of limits must not change either.
        Set<Long> hashes = new TreeSet<>(Set.of(hash(limits.size())));
        for (int i = 0; i < limits.size(); i++) {
            for (ClusterPrivilege privilege : limits.get(i).cluster()) {
                hashes.add(hash(i, privilege.label()));
            }
            for (IndexGrant grant : limits.get(i).indices()) {
                String query = grant.query().map(JsonNode::toString).orElse("");
                for (IndexPrivilege privilege : grant.privileges()) {
                    for (String name : grant.names()) {
                        hashes.add(hash(i, privilege.label(), name, query));
                    }
                }
            }
        }
        return hashes.size() > MAX_HASHES ? ImmutableSortedSet.of(hash(hashes)) : ImmutableSortedSet.copyOf(hashes);
    }

    private static long hash(Object... parts) {
        Hasher hasher = Hashing.sha256().newHasher();
        for (Object part : parts) {
            String text = part.toString();
            hasher.putInt(text.length()).putUnencodedChars(text);
        }
        return hasher.hash().asLong();
    }
}
