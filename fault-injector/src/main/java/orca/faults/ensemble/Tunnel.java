package orca.faults.ensemble;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** One proxied connection, from the server that opened it to the server that it called. */
final class Tunnel {
    private static final int CHUNK_BYTES = 16 << 10;
    private static final int MAX_CHUNKS_IN_FLIGHT = 1_024;
    private static final long RETRY_MILLIS = 20;

    /** Where a listener's connections go. {@code greeting} may rewrite the first bytes that the caller sends. */
    record Destination(int port, Route there, Route back, Duration patience, Greeting greeting) {}

    interface Greeting {
        InputStream rewrite(InputStream fromCaller) throws IOException;
    }

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    /** No bytes mark the end of the stream. */
    private static final class Chunk {
        final byte[] bytes;
        final long dueNanos;

        Chunk(byte[] bytes, Route route) {
            this.bytes = bytes;
            dueNanos = System.nanoTime() + route.delay().toNanos();
        }

        /** {@code Thread.sleep} would round up to a whole millisecond. */
        void awaitDue() throws InterruptedException {
            while (dueNanos - System.nanoTime() > 0) {
                LockSupport.parkNanos(dueNanos - System.nanoTime());
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        }
    }

    private final Socket caller;
    private final Destination destination;
    private final ExecutorService threads;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<Future<?>> tasks = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    Tunnel(Socket caller, Destination destination, ExecutorService threads) {
        this.caller = caller;
        this.destination = destination;
        this.threads = threads;
        sockets.add(caller);
    }

    void open() {
        var there = new Pipe(destination.there());
        var back = new Pipe(destination.back());
        spawn(() -> there.fill(caller, destination.greeting()));
        spawn(() -> {
            // A handshake needs both directions.
            destination.there().awaitOpen();
            destination.back().awaitOpen();
            if (there.abandoned) {
                close(true);
                return;
            }
            Socket callee = connect();
            spawn(() -> back.fill(callee, in -> in));
            spawn(() -> back.drain(caller));
            there.drain(callee);
        });
    }

    boolean isClosed() {
        return closed;
    }

    /** Ends both sides, and discards whatever is on its way. */
    synchronized void close(boolean reset) {
        closed = true;
        for (Socket socket : sockets) {
            try (socket) {
                socket.setSoLinger(reset, 0);
            } catch (IOException alreadyClosed) {
                // Nothing is left to end.
            }
        }
        tasks.forEach(task -> task.cancel(true));
    }

    private Socket connect() throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + destination.patience().toNanos();
        while (true) {
            Socket callee = new Socket();
            try {
                callee.connect(Ports.address(destination.port()));
                adopt(callee);
                return callee;
            } catch (ConnectException refused) {
                callee.close();
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw refused;
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    private synchronized void adopt(Socket socket) {
        sockets.add(socket);
        if (closed) {
            close(true);
        }
    }

    private synchronized void spawn(Step step) {
        if (!closed) {
            tasks.add(threads.submit(() -> {
                try {
                    step.run();
                } catch (IOException | InterruptedException ended) {
                    close(true);
                }
            }));
        }
    }

    /** One direction. Reading and writing have a thread each, so that a delay adds latency and keeps throughput. */
    private final class Pipe {
        private final Route route;
        private final BlockingQueue<Chunk> inFlight = new ArrayBlockingQueue<>(MAX_CHUNKS_IN_FLIGHT);
        /** The sender closed during a cut, so nobody is left to retransmit what the cut swallowed. */
        private volatile boolean abandoned;

        Pipe(Route route) {
            this.route = route;
        }

        void fill(Socket source, Greeting greeting) throws InterruptedException {
            try {
                InputStream in = greeting.rewrite(source.getInputStream());
                byte[] buffer = new byte[CHUNK_BYTES];
                for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                    inFlight.put(new Chunk(Arrays.copyOf(buffer, count), route));
                }
            } catch (IOException reset) {
                // Travels like any other end of the stream: not before the route allows.
            }
            abandoned = route.isCut();
            inFlight.put(new Chunk(new byte[0], route));
        }

        void drain(Socket sink) throws IOException, InterruptedException {
            sink.setTcpNoDelay(true);
            boolean sinkGone = false;
            while (true) {
                Chunk chunk = inFlight.take();
                chunk.awaitDue();
                route.awaitOpen();
                if (abandoned || chunk.bytes.length == 0) {
                    close(abandoned);
                    return;
                }
                // The news of a dead sink belongs to the opposite pipe, whose route may be cut.
                sinkGone = sinkGone || !deliver(chunk, sink);
            }
        }

        private boolean deliver(Chunk chunk, Socket sink) {
            try {
                sink.getOutputStream().write(chunk.bytes);
                return true;
            } catch (IOException gone) {
                return false;
            }
        }
    }
}
