package orca.compare;

import java.time.Duration;

/**
 * What a spell of load used. Stock ZooKeeper counts no reads.
 *
 * @param idleCpu of the other systems' servers, which were up and waiting meanwhile
 */
record Meters(Duration serverCpu, Duration clientCpu, Duration idleCpu, long readsServed, long readsWaited) {}
