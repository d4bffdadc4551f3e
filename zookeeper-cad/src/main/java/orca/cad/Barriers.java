package orca.cad;

import java.util.ArrayDeque;
import java.util.Queue;

/** One server's barriers. All reads that arrive before a barrier is sent share it. */
final class Barriers {
    private record Answer(long id, long index) {}

    private final Queue<Answer> answered = new ArrayDeque<>();
    private long requested;
    private long sent;
    private long passed;

    /** The id of a barrier that is yet to be sent. */
    long request() {
        requested = sent + 1;
        return requested;
    }

    boolean isDue() {
        return requested > sent;
    }

    long send() {
        sent = requested;
        return sent;
    }

    void answer(long id, long index) {
        answered.add(new Answer(id, index));
    }

    long passed(long appliedIndex) {
        while (!answered.isEmpty() && answered.element().index() <= appliedIndex) {
            passed = answered.remove().id();
        }
        return passed;
    }
}
