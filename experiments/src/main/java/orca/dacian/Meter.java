package orca.dacian;

import orca.load.LoadException;
import orca.load.Tally;

/** Gathers the operations of one load, over any number of spells. */
final class Meter {
    /** The operations of the clients that are away from the leader. */
    final Tally away = new Tally();

    private final Tally all = new Tally();
    private long elapsedNanos;
    private long gets;
    private long redirected;
    private long atLeader;

    synchronized void get(boolean wasRedirected, boolean answeredByLeader) {
        gets++;
        redirected += wasRedirected ? 1 : 0;
        atLeader += answeredByLeader ? 1 : 0;
    }

    synchronized void spell(Tally operations, long nanos) {
        all.add(operations);
        elapsedNanos += nanos;
    }

    synchronized Figures figures() {
        if (gets == 0) {
            throw new LoadException("No get was answered in the time; give a longer duration");
        }
        return new Figures(all.answered() * 1e9 / elapsedNanos, all.meanMicros() / 1e3, all.percentileMicros(50) / 1e3,
                all.percentileMicros(99) / 1e3, gets, redirected, (double) atLeader / gets,
                away.answered() * 1e9 / elapsedNanos, away.meanMicros() / 1e3);
    }
}
