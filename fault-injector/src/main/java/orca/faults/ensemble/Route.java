package orca.faults.ensemble;

import java.time.Duration;

/** The condition of the network in one direction between two servers. */
final class Route {
    private boolean cut;
    private Duration delay = Duration.ZERO;

    synchronized void setCut(boolean isCut) {
        cut = isCut;
        notifyAll();
    }

    synchronized boolean isCut() {
        return cut;
    }

    synchronized void setDelay(Duration latency) {
        delay = latency;
    }

    synchronized Duration delay() {
        return delay;
    }

    synchronized void awaitOpen() throws InterruptedException {
        while (cut) {
            wait();
        }
    }
}
