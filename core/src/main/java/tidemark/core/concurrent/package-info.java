/** The clocks, timers, threads and random ids of a node, behind one interface that a simulation can replace. */
@NullMarked
package tidemark.core.concurrent;

import org.jspecify.annotations.NullMarked;
