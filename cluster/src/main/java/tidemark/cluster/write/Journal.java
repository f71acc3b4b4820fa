package tidemark.cluster.write;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import tidemark.core.catalog.Catalog;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.write.WriteOutcome;

/**
 * One attempt at work whose parts must each be applied once, however many attempts it takes. A part is a write or a
 * transaction, and has the same number in every attempt. One that an earlier attempt decided gets the result that it got
 * then, whatever has become of its index or alias since. One thread uses it.
 */
public final class Journal {
    private final WriteServices services;
    private final Recorder recorder;
    private final NavigableMap<Long, Receipt> earlier;

    Journal(WriteServices services, Recorder recorder, NavigableMap<Long, Receipt> earlier) {
        this.services = services;
        this.recorder = recorder;
        this.earlier = earlier;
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
            if (earlier.get(numbers.get(i)) instanceof Receipt.OfWrite(WriteResult result)) {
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
                    earlier.get(number) instanceof Receipt.OfWrite receipt ? receipt.result() : written.next();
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
        Receipt receipt = earlier.get(number);
        if (receipt instanceof Receipt.Declined(Failure failure)) {
            throw failure.exception();
        }
        if (!(receipt instanceof Receipt.OfTransaction(TransactionResult result))) {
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
                recorder.addRefusal(number, rolledBack.failure(), new Receipt.OfTransaction(result));
            }
            return result;
        } catch (TidemarkException e) {
            recorder.addRefusal(number, e.failure(), new Receipt.Declined(e.failure()));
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
