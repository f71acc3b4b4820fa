package tidemark.server.simulation;

import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import tidemark.core.concurrent.Environment;

/**
 * One run of a node, with clocks of its own. Its virtual threads are scheduled by the event loop, so the product's
 * blocking code runs unchanged, one thread at a time and in an order that the seed fixes.
 */
final class SimulatedProcess implements Environment {
    /** Two clocks may differ by twice this, which is within what the leases allow. */
    private static final double MAX_DRIFT = 0.045;

    private static final Constructor<?> THREAD_BUILDER = threadBuilder();

    private final EventLoop loop;
    private final ThreadFactory threads;
    private final double rate;
    private final long nanosAtZero;
    private long wallClockAtZero;
    private long pausedUntil;
    private boolean alive = true;

    SimulatedProcess(EventLoop loop) {
        this.loop = loop;
        this.rate = 1 + loop.pick(List.of(-MAX_DRIFT, 0.0, MAX_DRIFT));
        this.nanosAtZero = loop.random.nextLong();
        stepWallClock();
        Executor scheduler = continuation -> after(loop.between(0, 0.05), continuation);
        try {
            this.threads = ((Thread.Builder) THREAD_BUILDER.newInstance(scheduler))
                    .uncaughtExceptionHandler((thread, thrown) -> loop.fail(thrown))
                    .factory();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot schedule virtual threads", e);
        }
    }

    /** The JDK has no public way yet to give virtual threads a scheduler. */
    private static Constructor<?> threadBuilder() {
        try {
            Constructor<?> builder = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder")
                    .getDeclaredConstructor(Executor.class);
            builder.setAccessible(true);
            return builder;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot schedule virtual threads", e);
        }
    }

    boolean isAlive() {
        return alive;
    }

    void kill() {
        alive = false;
    }

    void pause(long nanos) {
        pausedUntil = loop.now() + nanos;
    }

    void stepWallClock() {
        wallClockAtZero = loop.random.nextLong(1_700_000_000_000L, 1_800_000_000_000L);
    }

    /** Runs a task that cannot block, unless the process has ended by then. A pause delays it. */
    void after(long nanos, Runnable task) {
        loop.after(nanos, () -> {
            if (loop.now() < pausedUntil) {
                after(pausedUntil - loop.now() + loop.between(0, 2), task);
            } else if (alive) {
                task.run();
            }
        });
    }

    @Override
    public long nanoTime() {
        return nanosAtZero + (long) (loop.now() * rate);
    }

    @Override
    public long currentTimeMillis() {
        return wallClockAtZero + loop.now() / 1_000_000;
    }

    @Override
    public UUID randomId() {
        return new UUID(loop.random.nextLong(), loop.random.nextLong());
    }

    @Override
    public void schedule(Duration delay, Runnable task) {
        after(trueNanos(delay), task);
    }

    @Override
    public void startThread(String name, Runnable task) {
        threads.newThread(task).start();
    }

    @Override
    public void await(CompletableFuture<?> future, Duration timeout) {
        if (!future.isDone() && timeout.isPositive()) {
            CompletableFuture<Void> woken = new CompletableFuture<>();
            CompletableFuture<?> unused = future.whenComplete((value, thrown) -> woken.complete(null));
            after(trueNanos(timeout), () -> woken.complete(null));
            woken.join();
        }
    }

    private long trueNanos(Duration onOwnClock) {
        return (long) Math.ceil(onOwnClock.toNanos() / rate) + 1;
    }
}
