package orca.cad.sim;

import java.util.ArrayList;
import java.util.List;

/** The one-way routes between servers. A cut route holds its traffic until it is healed, as TCP does. */
final class Network {
    /** The address of every client. Its routes are never cut. */
    static final int CLIENTS = 0;
    static final long LATENCY_NANOS = 250_000;

    private static final int ADDRESSES = 10;

    private final boolean[][] cut = new boolean[ADDRESSES][ADDRESSES];
    private final long[][] extraNanos = new long[ADDRESSES][ADDRESSES];
    private final List<Runnable> held = new ArrayList<>();

    void cut(int from, int to) {
        cut[from][to] = true;
    }

    void delay(int from, int to, long nanos) {
        extraNanos[from][to] = nanos;
    }

    /** Ends the cut and the delay of one route. */
    void heal(int from, int to) {
        cut[from][to] = false;
        extraNanos[from][to] = 0;
        List<Runnable> retries = List.copyOf(held);
        held.clear();
        retries.forEach(Runnable::run);
    }

    boolean isCut(int from, int to) {
        return cut[from][to];
    }

    boolean connects(int one, int other) {
        return !cut[one][other] && !cut[other][one];
    }

    long latencyNanos(int from, int to) {
        return LATENCY_NANOS + extraNanos[from][to];
    }

    void onHeal(Runnable retry) {
        held.add(retry);
    }
}
