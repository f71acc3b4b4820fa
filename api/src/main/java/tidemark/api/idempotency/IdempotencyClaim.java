package tidemark.api.idempotency;

import java.util.Optional;
import java.util.UUID;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.JournalAttempt;
import tidemark.core.shard.ShardFutures;
import tidemark.core.shard.ShardOwners;
import tidemark.core.transaction.PartitionResponse;

/** One request's dealings with the partition that its key hashes to. */
record IdempotencyClaim(ShardOwners owners, UUID key, UUID request) {

    /** Whatever becomes of the command, the request has not been run. */
    Answer make(boolean displace) {
        return switch (send(new Command.Claim(key, request, displace))) {
            case PartitionResponse.Answered(Answer answer) -> answer;
            case PartitionResponse.Lost(Failure failure) ->
                throw ErrorType.UNAVAILABLE_SHARDS
                        .failure("the idempotency key could not be looked up, so this attempt applied nothing")
                        .causedBy(failure)
                        .exception();
        };
    }

    /** Empty if the partition could not be heard from. */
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
        int partition = Math.floorMod(key.getLeastSignificantBits(), owners.partitionCount());
        return ShardFutures.await(owners.submit(partition, command));
    }
}
