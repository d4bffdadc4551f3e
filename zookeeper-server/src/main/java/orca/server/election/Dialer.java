package orca.server.election;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/** Connects to each election peer on a thread of its own, so that a silent one holds up no vote for the others. */
public final class Dialer {
    private final LongConsumer dial;
    /** The peers that are being dialled, and whether each was asked for again since that attempt began. */
    private final Map<Long, Boolean> attempts = new HashMap<>();

    /**
     * Makes a dialer.
     *
     * @param dial makes one blocking attempt, unless the peer is connected already
     */
    public Dialer(LongConsumer dial) {
        this.dial = dial;
    }

    /** Returns at once. An attempt that is under way may be doomed, so another follows it. */
    public synchronized void request(long peer) {
        if (attempts.put(peer, attempts.containsKey(peer)) == null) {
            Thread thread = new Thread(() -> attempt(peer), "orca-election-dial-" + peer);
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void attempt(long peer) {
        try {
            dial.accept(peer);
        } finally {
            finish(peer);
        }
    }

    private synchronized void finish(long peer) {
        if (Boolean.TRUE.equals(attempts.remove(peer))) {
            request(peer);
        }
    }
}
