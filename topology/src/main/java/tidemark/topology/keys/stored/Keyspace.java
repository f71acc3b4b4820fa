package tidemark.topology.keys.stored;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tidemark.core.keys.KeyName;
import tidemark.core.log.Decoder;
import tidemark.core.log.Encoder;
import tidemark.topology.state.Store;

/** All databases, as of one time, with the counter and the sweeping that they share. */
public record Keyspace(UndoableStore store, long now) {
    /** How long deletions are remembered, and so how long a watch on a missing key is sure to be exact. */
    static final long MEMORY_MILLIS = Duration.ofMinutes(5).toMillis();

    private static final StoreKey COUNTER = StoreKey.ROOT.part('n');

    public Database database(int number) {
        return new Database(this, number);
    }

    /** Rises with every change. Ids come from the same counter, and the first are the databases' own numbers. */
    public long position() {
        return store.number(COUNTER, KeyName.DATABASES);
    }

    public boolean needsSweep() {
        return position() > KeyName.DATABASES
                && (retired().mayHaveDue(now) || databases().anyMatch(Database::mayHaveExpired));
    }

    public Stream<Database> databases() {
        return IntStream.range(0, KeyName.DATABASES).mapToObj(this::database);
    }

    /** Removes a bounded number of the entries that lie under retired places. */
    public void sweepRetired(Store.ScanLimit limit) {
        Store.ScanLimit left = limit;
        for (ExpiryQueue.Item item : retired().due(now, limit)) {
            Decoder job = Decoder.value(item.subject());
            StoreKey place = new StoreKey(job.bytes());
            List<Store.Entry> found = store.scan(place, new StoreKey(job.rest()), left);
            found.forEach(entry -> store.remove(new StoreKey(entry.key())));
            retired().remove(item.time(), item.subject());
            long bytes = found.stream().mapToLong(entry -> entry.value().length).sum();
            left = new Store.ScanLimit(left.entries() - found.size(), left.bytes() - bytes);
            if (left.entries() <= 0 || left.bytes() <= 0) {
                retire(place, found.getLast().key(), item.time());
                return;
            }
        }
    }

    long advance() {
        long next = position() + 1;
        store.putNumber(COUNTER, next);
        return next;
    }

    /** Leaves everything under a place, which is never used again, to be swept once the time is past. */
    void retire(StoreKey place, long time) {
        retire(place, place.bytes(), time);
    }

    private void retire(StoreKey place, byte[] from, long time) {
        retired().add(time, Encoder.value().bytes(place.bytes()).rest(from).toBytes());
    }

    private ExpiryQueue retired() {
        return new ExpiryQueue(store, StoreKey.ROOT.part('r'));
    }
}
