package orca.cad.sim;

import orca.cad.Mode;
import orca.cad.Policy;

/** What a server sends to a client. It says more than a real one, so that the invariants can judge it. */
public sealed interface Answer {

    /** Who answered, and under which settings. */
    record Source(int server, long epoch, Policy policy) {
        public Mode mode() {
            return policy.epoch().mode();
        }

        @Override
        public String toString() {
            return "server " + server + " in " + mode().key() + " epoch " + epoch;
        }
    }

    Source source();

    /** Answers a call with the entry that it read or wrote. */
    record Reply(Source source, Call call, Entry entry) implements Answer {}

    record WatchEvent(Source source, Entry entry) implements Answer {}

    /** Ends a reconnect. */
    record Welcome(Source source, boolean expired) implements Answer {}
}
