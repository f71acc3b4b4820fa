package tidemark.cluster.transport;

import com.google.common.cache.Cache;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.log.IndexDefinition;

/**
 * What encoding or decoding one message needs besides the message.
 *
 * @param sendsDefinitions whether an index is sent with its definition, or only named
 * @param indices the versions of indices that other nodes have sent to this one
 * @param callerGone tells when the caller has stopped waiting
 */
record CodecContext(boolean sendsDefinitions, Cache<IndexVersion, IndexMetadata> indices, BooleanSupplier callerGone) {
    /**
     * Names one version of an index. Every change raises the version, except that the target of a running remap differs
     * from its source only in the generation.
     */
    record IndexVersion(UUID index, long version, long generation) {}

    record IndexReference(IndexVersion version, byte @Nullable [] definition) {}

    IndexReference referTo(IndexMetadata index) {
        return new IndexReference(
                new IndexVersion(index.uuid(), index.version(), index.generation()),
                sendsDefinitions ? index.toDefinition().json() : null);
    }

    IndexMetadata resolve(IndexReference reference) {
        IndexVersion version = reference.version();
        byte[] definition = reference.definition();
        if (definition != null) {
            IndexMetadata sent =
                    IndexMetadata.fromDefinition(new IndexDefinition(version.index(), version.version(), definition));
            indices.put(version, sent);
            return sent;
        }
        IndexMetadata known = indices.getIfPresent(version);
        if (known == null) {
            throw new MissingDefinitionException();
        }
        return known;
    }
}
