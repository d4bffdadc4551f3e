package orca.command;

import java.util.concurrent.locks.LockSupport;

/** After Ctrl-C or SIGTERM the main thread runs on while the exit hooks stop the servers. */
final class Exit {
    private Exit() {}

    /** Never returns if the JVM is exiting, so that servers stopped on purpose are neither mourned nor replaced. */
    static void yieldIfUnderWay() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
        } catch (IllegalStateException exiting) {
            while (true) {
                LockSupport.park();
            }
        }
    }
}
