/**
 * Runs a whole cluster on one thread, over a simulated Kafka, network and clocks, so that a seed fixes all that happens.
 * The partition runtime, the state machines, the routing and the coordinators are the product's own.
 */
@NullMarked
package tidemark.server.simulation;

import org.jspecify.annotations.NullMarked;
