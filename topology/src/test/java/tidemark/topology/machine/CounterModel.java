package tidemark.topology.machine;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tidemark.core.log.DocumentKey;
import tidemark.core.write.Revision;
import tidemark.core.write.WriteCondition;

/**
 * A simple model of the versioning rules, for documents that hold one counter. It shares no code with the state
 * machine.
 */
final class CounterModel {
    enum Verb {
        PUT,
        DELETE,
        SET,
        UPSERT,
        INCREMENT
    }

    /** A null counter is a deleted document. */
    private record Entry(Integer counter, Revision revision, long forgetAt) {}

    private final Map<DocumentKey, Entry> entries = new HashMap<>();
    private final Map<DocumentKey, Long> lastVersions = new HashMap<>();
    private final Map<Integer, Long> writesByShard = new HashMap<>();
    long term = 1;

    Optional<Revision> revisionOf(DocumentKey key) {
        return Optional.ofNullable(entries.get(key)).map(Entry::revision);
    }

    String describe(DocumentKey key) {
        Entry entry = entries.get(key);
        return entry == null || entry.counter() == null
                ? "absent"
                : "{\"n\":" + entry.counter() + "} " + entry.revision();
    }

    /** Returns the result and revision, or the status of the refusal. */
    String apply(DocumentKey key, Verb verb, int value, WriteCondition condition, long now) {
        entries.forEach((id, entry) -> {
            if (entry.forgetAt() <= now && entry.revision().version() > 1) {
                lastVersions.merge(id, entry.revision().version(), Math::max);
            }
        });
        entries.values().removeIf(entry -> entry.forgetAt() <= now);
        Entry old = entries.get(key);
        boolean exists = old != null && old.counter() != null;
        if (!exists && (verb == Verb.SET || verb == Verb.INCREMENT)) {
            return "404";
        }
        if (!holds(condition, old, exists)) {
            return "409";
        }
        if (exists && (verb == Verb.SET || verb == Verb.UPSERT) && old.counter() == value) {
            return "NOOP " + old.revision();
        }
        long version = condition instanceof WriteCondition.External given
                ? given.version()
                : 1
                        + (old == null
                                ? lastVersions.getOrDefault(key, 0L)
                                : old.revision().version());
        Revision next = new Revision(version, writesByShard.merge(key.shard(), 1L, Long::sum) - 1, term);
        if (verb == Verb.DELETE) {
            boolean forGood = condition instanceof WriteCondition.External
                    || (!exists && old != null && old.forgetAt() == Long.MAX_VALUE);
            entries.put(key, new Entry(null, next, forGood ? Long.MAX_VALUE : now + 60_000));
            return (exists ? "DELETED " : "NOT_FOUND ") + next;
        }
        entries.put(key, new Entry(verb == Verb.INCREMENT ? old.counter() + 1 : value, next, Long.MAX_VALUE));
        return (exists ? "UPDATED " : "CREATED ") + next;
    }

    private static boolean holds(WriteCondition condition, Entry old, boolean exists) {
        return switch (condition) {
            case WriteCondition.None() -> true;
            case WriteCondition.Absent() -> !exists;
            case WriteCondition.Version(long version) ->
                exists && old.revision().version() == version;
            case WriteCondition.SeqNo(long seqNo, long term) ->
                exists && old.revision().seqNo() == seqNo && old.revision().primaryTerm() == term;
            case WriteCondition.External(long version, boolean allowEqual) ->
                old == null || old.revision().version() < version + (allowEqual ? 1 : 0);
        };
    }
}
