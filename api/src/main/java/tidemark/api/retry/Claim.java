package tidemark.api.retry;

import java.util.Optional;
import java.util.UUID;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.Attempt;
import tidemark.core.log.Command;
import tidemark.core.shard.Pending;
import tidemark.core.shard.ShardOwners;
import tidemark.core.transaction.Response;

/** One request's dealings with the partition that its key hashes to. */
record Claim(ShardOwners owners, UUID key, UUID request) {

    /** Whatever becomes of the command, the request has not been run. */
    Answer make(boolean displace) {
        return switch (send(new Command.Claim(key, request, displace))) {
            case Response.Answered(Answer answer) -> answer;
            case Response.Lost(Failure failure) ->
                throw ErrorType.UNAVAILABLE_SHARDS
                        .failure("the idempotency key could not be looked up, so this attempt applied nothing")
                        .causedBy(failure)
                        .exception();
        };
    }

    /** Empty if the partition could not be heard from. */
    Optional<Answer> settle(Attempt attempt, Optional<byte[]> reply) {
        try {
            return Optional.of(await(new Command.Settle(key, attempt, reply)))
                    .filter(answer -> !(answer instanceof Answer.Late));
        } catch (TidemarkException e) {
            return Optional.empty();
        }
    }

    private Response send(Command command) {
        try {
            return Response.of(await(command));
        } catch (TidemarkException e) {
            return new Response.Lost(e.failure());
        }
    }

    private Answer await(Command command) {
        int partition = Math.floorMod(key.getLeastSignificantBits(), owners.partitionCount());
        return Pending.await(owners.submit(partition, command));
    }
}
