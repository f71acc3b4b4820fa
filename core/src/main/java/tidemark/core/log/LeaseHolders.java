package tidemark.core.log;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * The nodes that may hold leases of a partition. The log records them, so that the next owner knows whom to wait for.
 *
 * @param owner the id of the node that may answer reads without asking the log
 * @param catalog the processes that may use their copies of the catalog. Only the catalog's partition has any
 */
public record LeaseHolders(Optional<String> owner, List<CatalogLeaseHolder> catalog) {
    public static final LeaseHolders NONE = new LeaseHolders(Optional.empty(), List.of());

    public static LeaseHolders decode(Decoder in) {
        return new LeaseHolders(
                Optional.ofNullable(in.optionalString()),
                in.list(() -> new CatalogLeaseHolder(in.string(), in.uuid(), URI.create(in.string()))));
    }

    @CanIgnoreReturnValue
    public Encoder encode(Encoder out) {
        return out.optionalString(owner.orElse(null))
                .list(
                        catalog,
                        holder -> out.string(holder.nodeId())
                                .uuid(holder.run())
                                .string(holder.url().toString()));
    }
}
