/**
 * The fault suite: the cluster of {@code docker-compose.yml} as six processes, {@link FaultWorkload workloads} that record
 * what it answers, and the {@link FaultType faults} done to it meanwhile. It touches only the processes that it starts, and
 * only loopback addresses.
 */
package tidemark.server.faults;
