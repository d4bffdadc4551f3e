package orca.server.client;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** One event loop's share of a service's connections. Only that loop writes to their sockets. */
final class Lane {
    private final ClientService service;
    private final Executor eventLoop;
    private final Runnable run = this::run;
    /** Guarded by the state lock. A run is due whenever this is not empty. */
    private List<ClientConnection> dirty = new ArrayList<>();
    private List<ClientConnection> running = new ArrayList<>();

    Lane(ClientService service, Executor eventLoop) {
        this.service = service;
        this.eventLoop = eventLoop;
    }

    /** Has the connection make what progress it can before this loop next sleeps. */
    void add(ClientConnection connection) {
        dirty.add(connection);
        if (dirty.size() == 1) {
            eventLoop.execute(run);
        }
    }

    private void run() {
        try {
            synchronized (service.loop) {
                List<ClientConnection> due = dirty;
                dirty = running;
                running = due;
                service.progress(due);
            }
            for (ClientConnection connection : running) {
                connection.outbox.write();
            }
        } catch (RuntimeException | Error e) {
            service.halt(e);
        }
        running.clear();
    }
}
