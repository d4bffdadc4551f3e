package orca.clients;

import java.util.List;

/**
 * One library's recipes, each repeated by one worker per server. Worker 0 starts on the first server that the workload
 * was given. Its nodes are under {@code /NAME/RECIPE}.
 */
interface Workload extends AutoCloseable {
    Journal journal();

    List<String> recipes();

    /** Throws if a worker has met anything but a lost connection. */
    void checkHealth();

    /**
     * Lets each worker finish its step, drains the queue from a new session, and journals {@code all - stopped}. The
     * cache and the ephemeral nodes stay.
     */
    void stop();

    @Override
    void close();
}
