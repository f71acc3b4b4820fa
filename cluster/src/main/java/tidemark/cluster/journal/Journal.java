package tidemark.cluster.journal;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import tidemark.cluster.WriteServices;
import tidemark.cluster.transaction.TransactionOperation;
import tidemark.cluster.transaction.TransactionResult;
import tidemark.cluster.transaction.TransactionService;
import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.WriteOptions;
import tidemark.cluster.write.WriteRequest;
import tidemark.cluster.write.WriteResult;
import tidemark.cluster.write.WriteService;
import tidemark.core.catalog.Catalog;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.JournalAttempt;
import tidemark.core.write.WriteOutcome;

/**
 * One attempt at work whose parts must each be applied once, however many attempts it takes. A part is a write or a
 * transaction, and has the same number in every attempt. One that an earlier attempt decided gets the result that it got
 * then, whatever has become of its index or alias since. One thread uses it.
 */
public final class Journal {
    private final WriteServices services;
    private final JournalRecorder recorder;
    private final NavigableMap<Long, RecordedResult> earlier;

    private Journal(WriteServices services, JournalRecorder recorder, NavigableMap<Long, RecordedResult> earlier) {
        this.services = services;
        this.recorder = recorder;
        this.earlier = earlier;
    }

    /**
     * Unless the attempt is number 1, this shuts out the earlier ones and learns what they did, for which it needs every
     * partition.
     *
     * @param firstNumber the lowest that has not been released
     * @param isFinal whether a refusal stands for good, or leaves its part to a later attempt
     */
    public static Journal open(
            WriteServices services, JournalAttempt attempt, long firstNumber, Predicate<Failure> isFinal) {
        NavigableMap<Long, RecordedResult> earlier = attempt.number() == 1
                ? new TreeMap<>()
                : new JournalRecovery(services.owners(), services.catalogs(), attempt, firstNumber).gather();
        Journal journal = new Journal(services, new JournalRecorder(services.owners(), attempt, isFinal), earlier);
        journal.releaseBelow(firstNumber);
        return journal;
    }

    /** As {@link WriteService#write}, with the writes numbered from 0. */
    public List<WriteResult> write(List<WriteRequest> requests, WriteOptions wanted) {
        return write(LongStream.range(0, requests.size()).boxed().toList(), requests, wanted);
    }

    /** As {@link WriteService#write}, with a number for each write. */
    public List<WriteResult> write(List<Long> numbers, List<WriteRequest> requests, WriteOptions wanted) {
        List<Long> newNumbers = new ArrayList<>();
        List<WriteRequest> newRequests = new ArrayList<>();
        Set<String> writtenEarlier = new HashSet<>();
        for (int i = 0; i < requests.size(); i++) {
            if (earlier.get(numbers.get(i)) instanceof RecordedResult.OfWrite(WriteResult result)) {
                writtenEarlier.add(result.index());
            } else {
                newNumbers.add(numbers.get(i));
                newRequests.add(requests.get(i));
            }
        }
        refresh(writtenEarlier, wanted);
        Iterator<WriteResult> written = services.writes()
                .write(newRequests, wanted, recorder.witnessOf(newNumbers))
                .iterator();
        List<WriteResult> results = new ArrayList<>(requests.size());
        for (Long number : numbers) {
            WriteResult result =
                    earlier.get(number) instanceof RecordedResult.OfWrite receipt ? receipt.result() : written.next();
            // So that a later attempt makes up for a refresh that failed.
            if (result.outcome() instanceof WriteOutcome.Failed(Failure failure) && failure.isTransient()) {
                recorder.leaveUndecided(number, failure);
            }
            results.add(result);
        }
        return results;
    }

    /** As {@link TransactionService#run}. */
    public TransactionResult transact(long number, List<TransactionOperation> operations, WriteOptions wanted) {
        RecordedResult receipt = earlier.get(number);
        if (receipt instanceof RecordedResult.Declined(Failure failure)) {
            throw failure.exception();
        }
        if (!(receipt instanceof RecordedResult.OfTransaction(TransactionResult result))) {
            return transactAnew(number, operations, wanted);
        }
        if (result instanceof TransactionResult.Committed(List<TransactionResult.Item> items)) {
            refresh(items.stream().map(item -> item.index().name()).collect(Collectors.toSet()), wanted);
        }
        return result;
    }

    /** The lowest number whose result, as given so far, is not final, and calls for another attempt. */
    public OptionalLong firstUndecided() {
        return recorder.firstUndecided();
    }

    /** Makes sure that later attempts find every final result given so far. Refusals are otherwise recorded lazily. */
    public void sync() {
        recorder.recordRefusals();
    }

    /**
     * Says that no attempt will ever again ask for a lower number, and that this one has been given no other so far. The
     * partitions forget those parts as they get further commands.
     */
    public void releaseBelow(long number) {
        earlier.headMap(number).clear();
        if (earlier.isEmpty()) {
            recorder.beginRound(number);
        }
    }

    /** Has every partition forget now what was released. */
    public void tidy() {
        recorder.announceRound();
    }

    private TransactionResult transactAnew(long number, List<TransactionOperation> operations, WriteOptions wanted) {
        try {
            TransactionResult result =
                    services.transactions().run(operations, wanted, steps -> recorder.recordingOf(number, steps));
            if (result instanceof TransactionResult.RolledBack rolledBack) {
                recorder.addRefusal(number, rolledBack.failure(), new RecordedResult.OfTransaction(result));
            }
            return result;
        } catch (TidemarkException e) {
            recorder.addRefusal(number, e.failure(), new RecordedResult.Declined(e.failure()));
            throw e;
        }
    }

    /** The earlier attempt may have ended between a write and its refresh. */
    private void refresh(Set<String> indices, WriteOptions wanted) {
        if (wanted.refresh() != RefreshPolicy.NONE && !indices.isEmpty()) {
            Catalog catalog = services.catalogs().current();
            services.maintenance()
                    .refresh(indices.stream()
                            .map(catalog::index)
                            .flatMap(Optional::stream)
                            .toList());
        }
    }
}
