package tidemark.core.shard;

import org.jspecify.annotations.Nullable;
import tidemark.core.error.Failure;

/**
 * How far a remap has come.
 *
 * @param total the number of documents when the remap began. Later writes go straight to both generations
 * @param ready whether the new generation can be searched
 * @param misfit the error for a stored document that the new mapping rejects, if one was found
 */
public record RemapProgress(
        long done, long total, boolean ready, @Nullable Failure misfit) {
    public static final RemapProgress NOT_BEGUN = new RemapProgress(0, 0, false, null);
    public static final RemapProgress NOTHING_TO_DO = new RemapProgress(0, 0, true, null);

    /** Adds the progress of another partition. */
    public RemapProgress plus(RemapProgress other) {
        return new RemapProgress(done + other.done, total + other.total, ready && other.ready, firstMisfit(other));
    }

    /** Combines the progress of two copies of one partition, by taking the slower. */
    public RemapProgress orSlower(RemapProgress other) {
        return new RemapProgress(
                Math.min(done, other.done), Math.max(total, other.total), ready && other.ready, firstMisfit(other));
    }

    private @Nullable Failure firstMisfit(RemapProgress other) {
        return misfit != null ? misfit : other.misfit;
    }
}
