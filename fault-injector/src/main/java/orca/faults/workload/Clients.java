package orca.faults.workload;

import java.io.IOException;

/** The clients of one round. */
public interface Clients {

    /** Creates the nodes in an ensemble that is serving, and sets the clients going. */
    void start() throws IOException, InterruptedException;

    /** At least half: with a server down, the clients tied to it cannot connect. */
    boolean enoughAreConnected();

    /** Call with no fault in force. */
    void stop() throws InterruptedException;
}
