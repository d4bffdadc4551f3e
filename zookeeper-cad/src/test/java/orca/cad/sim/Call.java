package orca.cad.sim;

import java.util.concurrent.CompletableFuture;

/** One request of one client. Two calls are never equal. */
public final class Call {
    /** What is asked. */
    public enum Kind {
        READ,
        /** A read that leaves a watch. */
        WATCH,
        /** A write that may be acknowledged early. */
        BLIND_WRITE,
        /** A write whose success a recipe could build on, such as a compare-and-set. */
        CONDITIONAL_WRITE;

        public boolean writes() {
            return this == BLIND_WRITE || this == CONDITIONAL_WRITE;
        }
    }

    public final Client client;
    /** Rises with each call of its client. */
    public final int number;
    public final Kind kind;
    public final String path;
    final String value;
    final CompletableFuture<String> result = new CompletableFuture<>();

    Call(Client client, int number, Kind kind, String path, String value) {
        this.client = client;
        this.number = number;
        this.kind = kind;
        this.path = path;
        this.value = value;
    }

    @Override
    public String toString() {
        return kind + " " + path + " (call " + number + " of " + client + ")";
    }
}
