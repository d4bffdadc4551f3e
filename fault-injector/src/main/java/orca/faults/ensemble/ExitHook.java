package orca.faults.ensemble;

/** A clean-up that runs exactly once: on close, or when the JVM exits first. A second caller waits for the first. */
public final class ExitHook implements AutoCloseable {
    private final Runnable cleanUp;
    private final Thread thread = new Thread(this::runOnce, "clean-up");
    private boolean done;

    public ExitHook(Runnable cleanUp) {
        this.cleanUp = cleanUp;
        Runtime.getRuntime().addShutdownHook(thread);
    }

    @Override
    public void close() {
        runOnce();
        try {
            Runtime.getRuntime().removeShutdownHook(thread);
        } catch (IllegalStateException exiting) {
            // The hook has been started, and finds nothing left to do.
        }
    }

    private synchronized void runOnce() {
        if (!done) {
            done = true;
            cleanUp.run();
        }
    }
}
