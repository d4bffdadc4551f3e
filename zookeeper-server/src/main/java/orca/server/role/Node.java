package orca.server.role;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import orca.cad.Settings;
import orca.server.client.ClientPort;
import orca.server.config.Configuration;
import orca.server.metrics.PrometheusEndpoint;
import orca.server.storage.Store;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server: its store, and the role that it has now. Upstream's entry points see a connection factory. */
public final class Node extends ClientPort implements Store.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    /** Upstream's code for an error that a server cannot recover from. */
    private static final int EXIT_FAILED = 10;
    /** When a whole ensemble is stopped at once, the leader needs its followers for its own last flush. */
    private static final long LEARNER_LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int PEER_INTERRUPTS = 50;
    private static final long PEER_INTERRUPT_EVERY_MILLIS = 100;

    private final Runnable turn = this::turn;
    private final Thread exitHook = new Thread(this::stop, "orca-stop");
    private final boolean ownsProcess;
    private volatile @Nullable Store store;
    private volatile @Nullable Term term;
    private volatile @Nullable QuorumPeer peer;
    private volatile @Nullable ZooKeeperServer standalone;
    private volatile boolean stopping;
    /** Whether {@link #shutdown} has begun. */
    private volatile boolean closed;
    private boolean storeIsOpen;
    private @Nullable PrometheusEndpoint prometheus;

    /** A server inside another program, configured by system properties alone. */
    public Node() {
        this(Configuration.withoutFile(), false);
    }

    Node(Configuration configuration, boolean ownsProcess) {
        super(configuration);
        this.ownsProcess = ownsProcess;
        configuration.warnings().forEach(LOG::warn);
    }

    @Override
    public void configure(@Nullable InetSocketAddress address, int maxClientCnxns) throws IOException {
        super.configure(address, maxClientCnxns);
        if (configuration().metrics().isPresent()) {
            prometheus = new PrometheusEndpoint(configuration().metrics().get(), this::metrics);
        }
    }

    /** Tells {@code zkServer.sh start} that the ports are bound and the data is loaded. */
    @Override
    public void start() {
        String file = System.getProperty("orca.startedFile");
        if (file != null) {
            try {
                Files.write(Path.of(file), new byte[0]);
            } catch (IOException e) {
                LOG.warn("Cannot write {}: {}", file, e.toString());
            }
        }
    }

    /** Loads the data of a peer that is about to start. */
    public Store open(QuorumPeer starting) throws IOException {
        peer = starting;
        return open(starting.getTxnFactory());
    }

    /** Runs a standalone server with the directories and timeouts of one that upstream has configured. */
    @Override
    public void startup(ZooKeeperServer stock) throws IOException {
        standalone = stock;
        open(stock.getTxnLogFactory());
        ServerAdapter.start(stock, () -> Standalone.start(this, stock));
        start();
    }

    public Settings settings() {
        return configuration().settings();
    }

    /** The text that ZooKeeper 3.9 keeps in {@code /zookeeper/config}; empty for a standalone server. */
    public String membership() {
        return configuration().membership().text();
    }

    public Store store() {
        return Objects.requireNonNull(store, "not open");
    }

    /**
     * Returns once a snapshot of all that is applied is on disk, which waits for that to be durable.
     *
     * @throws IllegalStateException if the server has no role, or loses it first
     */
    public void takeSnapshot() {
        boolean taken = term != null && loop().call(() -> {
            loop().main().execute(turn);
            return term == null ? CompletableFuture.completedFuture(false) : store().requestSnapshot();
        }).join();
        if (!taken) {
            throw new IllegalStateException("No snapshot was taken, because the server has stopped or has no quorum");
        }
    }

    /** Shuts down the server but not its port. A standalone one can be started again; a peer looks for a leader. */
    public void endRole() {
        if (peer == null) {
            stop();
            closeStore();
        } else {
            loop().run(() -> stepDown("it was told to"));
        }
    }

    /** Leaves no thread, port, hook or open file behind. */
    @Override
    public synchronized void shutdown() {
        if (closed) {
            return;
        }
        closed = true;
        stop();
        awaitPeer();
        closeStore();
        if (prometheus != null) {
            prometheus.close();
        }
        super.shutdown();
        ZooKeeperServer stock = standalone;
        if (stock != null) {
            ServerAdapter.release(stock);
        }
    }

    /** Ends the process if that is the server's own. Otherwise it returns, and the server says nothing more. */
    @Override
    public void halt(Throwable cause) {
        try {
            LOG.error("Stopping, because this server's state can no longer be trusted", cause);
        } finally {
            if (ownsProcess && !closed) {
                Runtime.getRuntime().halt(EXIT_FAILED);
            }
        }
        stopping = true;
        QuorumPeer voter = peer;
        if (voter != null) {
            voter.setRunning(false);
        }
        if (loop().isHeld()) {
            stepDown("it has failed");
        } else if (term != null) {
            loop().execute(() -> stepDown("it has failed"));
        }
        if (!closed) {
            new Thread(voter == null ? this::shutdown : voter::shutdown, "orca-stop").start();
        }
    }

    @Override
    public void failed(IOException cause) {
        halt(cause);
    }

    @Override
    public void persisted() {
        if (term != null) {
            loop().main().execute(turn);
        }
    }

    @Override
    public void slowFsync() {
        Term current = term;
        if (current != null) {
            current.server.serverStats().incrementFsyncThresholdExceedCount();
        }
    }

    /** Runs a task on the store, unless the server has let go of that one. */
    synchronized void unlessStopped(Store used, Runnable task) {
        try {
            if (!stopping && used.equals(store)) {
                task.run();
            }
        } catch (RuntimeException e) {
            halt(e);
        }
    }

    /** Returns false if the server is stopping, and takes on no more roles. */
    boolean enter(Term started) {
        if (!stopping) {
            term = started;
        }
        return !stopping;
    }

    void leave(Term ended) {
        if (ended.equals(term)) {
            term = null;
            stopServing();
        }
    }

    private void turn() {
        Term current = term;
        if (current != null) {
            current.turn();
        }
    }

    private void stepDown(String reason) {
        Term current = term;
        if (current != null) {
            current.stepDown(reason);
        }
    }

    /** From here on, SIGTERM flushes the data. */
    private synchronized Store open(FileTxnSnapLog directories) throws IOException {
        if (closed || storeIsOpen) {
            throw new IOException(closed ? "This connection factory is shut down" : "A server is running already");
        }
        Store opened = new Store(directories, this);
        opened.database().setMembership(membership());
        store = opened;
        storeIsOpen = true;
        stopping = false;
        Runtime.getRuntime().addShutdownHook(exitHook);
        return opened;
    }

    /** Makes every acknowledged write durable, on a quorum if there is one and on this disk in any case. */
    private synchronized void stop() {
        if (!storeIsOpen) {
            return;
        }
        Optional<Term> last = loop().call(() -> {
            stopping = true;
            Optional<Term> current = Optional.ofNullable(term);
            current.ifPresent(role -> role.drain(role instanceof LearnerTerm ? LEARNER_LINGER_NANOS : 0));
            return current;
        });
        last.ifPresent(role -> {
            role.ended().join();
            role.server.shutdown();
        });
        try {
            store().forceFlushed().get(Term.DRAIN_TIMEOUT_NANOS, TimeUnit.NANOSECONDS);
            LOG.info("Stopped, with the log on disk");
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            LOG.warn("Stopped before the log was on disk", e);
        }
    }

    /** The peer's thread owns the store between roles, and needs the event loop to leave one. */
    private void awaitPeer() {
        QuorumPeer voter = peer;
        if (voter == null || voter.equals(Thread.currentThread())) {
            return;
        }
        voter.setRunning(false);
        try {
            // Some of upstream's waits swallow an interrupt.
            for (int i = 0; i < PEER_INTERRUPTS && voter.isAlive(); i++) {
                voter.interrupt();
                voter.join(PEER_INTERRUPT_EVERY_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void closeStore() {
        if (!storeIsOpen) {
            return;
        }
        storeIsOpen = false;
        try {
            store().close();
        } catch (CompletionException e) {
            LOG.warn("Cannot close the log: {}", e.getMessage());
        }
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException e) {
            LOG.debug("The process is exiting already", e);
        }
    }
}
