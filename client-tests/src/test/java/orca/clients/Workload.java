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
     * Returns at once. Each worker finishes its step, a new session drains the queue, and the journal then says
     * {@code all - stopped}. The cache and the ephemeral nodes stay.
     */
    void stop();

    @Override
    void close();
}
