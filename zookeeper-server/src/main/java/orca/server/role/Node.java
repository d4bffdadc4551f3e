package orca.server.role;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One server process: its store, and the role that it has now. Upstream's entry points see a connection factory. */
public final class Node extends ClientPort implements Store.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    /** Upstream's code for an error that a server cannot recover from. */
    private static final int EXIT_FAILED = 10;
    /** When a whole ensemble is stopped at once, the leader needs its followers for its own last flush. */
    private static final long LEARNER_LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Runnable turn = this::turn;
    private volatile @Nullable Store store;
    private volatile @Nullable Term term;
    private volatile boolean stopping;
    private @Nullable ZooKeeperServer standalone;
    private @Nullable PrometheusEndpoint prometheus;

    /** Configured by system properties alone. */
    public Node() {
        this(null);
    }

    public Node(@Nullable Configuration configuration) {
        super(configuration == null ? Configuration.withoutFile() : configuration);
        configuration().warnings().forEach(LOG::warn);
    }

    @Override
    public void configure(InetSocketAddress address, int maxClientCnxns) throws IOException {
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

    /** Loads the data. From here on, SIGTERM flushes it. */
    public Store open(FileTxnSnapLog directories) throws IOException {
        Store opened = new Store(directories, this);
        opened.database().setMembership(membership());
        store = opened;
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "orca-stop"));
        return opened;
    }

    /** Runs a standalone server with the directories and timeouts of one that upstream has configured. */
    @Override
    public void startup(ZooKeeperServer stock) throws IOException {
        standalone = stock;
        open(stock.getTxnLogFactory());
        Standalone.start(this, stock);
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

    @Override
    public void shutdown() {
        stop();
        if (prometheus != null) {
            prometheus.close();
        }
        super.shutdown();
        if (standalone != null) {
            ServerAdapter.release(standalone);
        }
    }

    @Override
    public void halt(Throwable cause) {
        try {
            LOG.error("Stopping, because this server's state can no longer be trusted", cause);
        } finally {
            Runtime.getRuntime().halt(EXIT_FAILED);
        }
    }

    @Override
    public void failed(IOException cause) {
        halt(cause);
    }

    @Override
    public void persisted() {
        if (term != null) {
            loop().execute(turn);
        }
    }

    @Override
    public void slowFsync() {
        Term current = term;
        if (current != null) {
            current.server.serverStats().incrementFsyncThresholdExceedCount();
        }
    }

    boolean isStopping() {
        return stopping;
    }

    /** Returns false if the process is stopping, and takes on no more roles. */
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

    /** Makes every acknowledged write durable, on a quorum if there is one and on this disk in any case. */
    private synchronized void stop() {
        if (stopping || store == null) {
            return;
        }
        CompletableFuture<String> drained = loop().call(() -> {
            stopping = true;
            Term current = term;
            if (current == null) {
                return CompletableFuture.completedFuture("no role");
            }
            current.drain(current instanceof LearnerTerm ? LEARNER_LINGER_NANOS : 0);
            return current.ended();
        });
        drained.join();
        try {
            store().forceFlushed().get(Term.DRAIN_TIMEOUT_NANOS, TimeUnit.NANOSECONDS);
            LOG.info("Stopped, with the log on disk");
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            LOG.warn("Stopped before the log was on disk", e);
        }
    }
}
