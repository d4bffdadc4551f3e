package orca.compare;

import java.time.Duration;

/** What a spell of load used, over all servers. Stock ZooKeeper counts no reads. */
record Meters(Duration serverCpu, Duration clientCpu, long readsServed, long readsWaited) {}
