/**
 * Consistency-aware durability as a state machine: events in, actions out.
 *
 * <p>Nothing here touches a socket, file, thread or clock. A host owns the log and the data, calls one
 * {@link orca.cad.Replica} from one thread, and passes the time as nanoseconds on its own monotonic clock.
 * Links between replicas must be FIFO.
 */
package orca.cad;
