package tidemark.api.idempotency;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Optional;
import java.util.UUID;
import tidemark.core.catalog.PartitionLayout;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.JournalAttempt;
import tidemark.core.shard.ShardFutures;
import tidemark.core.shard.ShardOwners;
import tidemark.core.transaction.PartitionResponse;

/** Claims an idempotency key for one request, and later stores the reply, on the partition that the key hashes to. */
record IdempotencyClaim(
        ShardOwners owners, PartitionLayout partitions, UUID key, UUID request, ImmutableSortedSet<Long> rights) {

    /** Tries to claim the key. The request has not run yet, so a failure here is reported as "nothing was applied". */
    Answer make(boolean displace) {
        return switch (send(new Command.Claim(key, request, displace, rights))) {
            case PartitionResponse.Answered(Answer answer) -> answer;
            case PartitionResponse.Lost(Failure failure) ->
                throw ErrorType.UNAVAILABLE_SHARDS
                        .failure("the idempotency key could not be looked up, so this attempt applied nothing")
                        .causedBy(failure)
                        .exception();
        };
    }

    /**
     * Ends the attempt, and stores the reply if there is one. Returns empty if the partition did not answer in time.
     */
    Optional<Answer> settle(JournalAttempt attempt, Optional<byte[]> reply) {
        try {
            return Optional.of(await(new Command.Settle(key, attempt, reply)))
                    .filter(answer -> !(answer instanceof Answer.Late));
        } catch (TidemarkException e) {
            return Optional.empty();
        }
    }

    private PartitionResponse send(Command command) {
        try {
            return PartitionResponse.of(await(command));
        } catch (TidemarkException e) {
            return new PartitionResponse.Lost(e.failure());
        }
    }

    private Answer await(Command command) {
        return ShardFutures.await(owners.submit(partitions.claimPartitionOf(key), command));
    }
}
