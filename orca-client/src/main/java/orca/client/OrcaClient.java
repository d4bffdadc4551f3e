package orca.client;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;

/**
 * A client of an ORCA ensemble in which each read chooses its {@link Consistency}, and each write its durability.
 *
 * <pre>{@code
 * try (OrcaClient client = OrcaClient.connect("zk1:2181,zk2:2181,zk3:2181/app")) {
 *     client.write(Write.setData("/profile", bytes).durably());
 *     byte[] mine = client.read(Read.data("/profile").at(Consistency.READ_YOUR_WRITES)).value();
 * }
 * }</pre>
 *
 * <p>It holds a session with every server, replaces those that expire, and sends each read to the nearest server that
 * can answer. It is safe for many threads, which then share its guarantees. A read is ordered after the calls that had
 * completed when it began. Writes that succeed take effect in the order of their calls.
 *
 * <p>A future completes on one of the client's threads, so what is chained to it must not block. Errors are
 * {@link KeeperException}s: ZooKeeper's own, or an {@link OrcaException}.
 */
public final class OrcaClient implements AutoCloseable {
    private final Dispatcher dispatcher;

    /** What a {@link Builder} gathers. */
    record Options(Duration timeout, Duration sessionTimeout, int versionSlots,
            List<Map.Entry<String, byte[]>> credentials, ZKClientConfig config) {}

    private OrcaClient(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    /** Connects with the defaults of {@link #builder}. */
    public static OrcaClient connect(String connectString) throws IOException, InterruptedException {
        return builder(connectString).connect();
    }

    /**
     * Begins a client.
     *
     * @param connectString {@code host:port[,host:port...][/chroot]}, with one entry for each server
     * @throws IllegalArgumentException if it is malformed
     */
    public static Builder builder(String connectString) {
        return new Builder(connectString);
    }

    /**
     * Reads, and tries other servers until one answers or the {@link Builder#timeout timeout} is up.
     *
     * @throws LostWriteException if the level covers this client's own writes, and one of them was lost
     * @throws OrcaException if the ensemble's mode cannot give the level, or the time is up
     * @throws IllegalStateException if called from a future's completion
     */
    public <T> ReadResult<T> read(Read<T> read) throws KeeperException, InterruptedException {
        return await(() -> readAsync(read));
    }

    /** {@link #read} without waiting. */
    public <T> CompletableFuture<ReadResult<T>> readAsync(Read<T> read) {
        return dispatcher.run(new ReadCall<>(dispatcher, read));
    }

    /**
     * Writes, in one round trip. After a lost connection or a timeout the write may have taken effect, or may yet.
     *
     * @throws LostWriteException if an earlier write of this client was lost
     * @throws OrcaException if it is to be durable and the ensemble does not fsync, or the time is up
     * @throws IllegalArgumentException if it is larger than {@code jute.maxbuffer}
     * @throws IllegalStateException if called from a future's completion
     */
    public WriteResult write(Write write) throws KeeperException, InterruptedException {
        return await(() -> writeAsync(write));
    }

    /** {@link #write} without waiting. */
    public CompletableFuture<WriteResult> writeAsync(Write write) {
        return dispatcher.run(new WriteCall(dispatcher, write));
    }

    /**
     * Returns 33 URL-safe characters with which any client of this ensemble can {@link #resume} this one's guarantees.
     * Writes that were acknowledged from memory are made durable first, so a token never expires.
     *
     * @throws LostWriteException if one of them was lost
     */
    public String token() throws KeeperException, InterruptedException {
        return await(this::tokenAsync);
    }

    /** {@link #token} without waiting. */
    public CompletableFuture<String> tokenAsync() {
        String token = new Token(dispatcher.reads.highest(), dispatcher.writes.highest()).toText();
        long unsettled = dispatcher.provisional.last();
        if (unsettled != 0) {
            return readAsync(Read.sync()).thenApply(synced -> {
                dispatcher.provisional.durable(unsettled);
                return token;
            });
        }
        LostWriteException loss = dispatcher.provisional.failure();
        return loss == null ? CompletableFuture.completedFuture(token) : CompletableFuture.failedFuture(loss);
    }

    /**
     * Adds another client's reads and writes to this one's own, as they stood when it made the {@link #token}.
     *
     * @throws IllegalArgumentException if the text is no token
     * @throws OrcaException if the ensemble has no such version. The client is then as it was
     */
    public void resume(String token) throws KeeperException, InterruptedException {
        await(() -> resumeAsync(token));
    }

    /** {@link #resume} without waiting. */
    public CompletableFuture<Void> resumeAsync(String token) {
        Token other = Token.parse(token);
        long version = Math.max(other.read(), other.written());
        // Taken on trust, a version that never comes would stop every later read.
        CompletableFuture<?> checked = version <= dispatcher.minIndex(Consistency.CAUSAL, "/")
                ? CompletableFuture.completedFuture(null)
                : dispatcher.run(new ReadCall<>(dispatcher, Read.nothing(), version, true));
        return checked.thenRun(() -> {
            dispatcher.reads.noteForAll(other.read());
            dispatcher.writes.noteForAll(other.written());
        });
    }

    /**
     * Goes on after a {@link LostWriteException}, as if the lost writes had not been made. Until then every write,
     * every token, and every read at a level that covers this client's own writes fails with it.
     */
    public void acceptLostWrites() {
        dispatcher.provisional.acceptLoss();
    }

    /** Fails the calls in progress, and ends the sessions. */
    @Override
    public void close() {
        dispatcher.close();
    }

    private <T> T await(Supplier<CompletableFuture<T>> call) throws KeeperException, InterruptedException {
        if (dispatcher.isOwnThread()) {
            throw new IllegalStateException("A future's completion cannot wait for an answer; use the Async form");
        }
        try {
            return call.get().get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof KeeperException failure) {
                failure.fillInStackTrace();
                throw failure;
            }
            throw new IllegalStateException(e);
        }
    }

    /** A client's settings. Each method throws {@link IllegalArgumentException} for a value out of its range. */
    public static final class Builder {
        private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);
        private static final int MAX_SLOTS = 1 << 24;

        private final ConnectStringParser servers;
        private final List<Map.Entry<String, byte[]>> credentials = new ArrayList<>();
        private Duration timeout = Duration.ofSeconds(15);
        private Duration sessionTimeout = Duration.ofSeconds(10);
        private int versionSlots = 4096;
        private ZKClientConfig config = new ZKClientConfig();

        private Builder(String connectString) {
            try {
                servers = new ConnectStringParser(connectString);
                if (servers.getServerAddresses().isEmpty()) {
                    throw new IllegalArgumentException("it names no server");
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("\"" + connectString
                        + "\" is not host:port[,host:port...][/chroot]: " + e.getMessage(), e);
            }
        }

        /** How long connecting, and each call, may take: from 1 ms to a day, and 15 s by default. */
        public Builder timeout(Duration value) {
            timeout = checked(value);
            return this;
        }

        /** The timeout to ask for in each server's session: from 1 ms to a day, and 10 s by default. */
        public Builder sessionTimeout(Duration value) {
            sessionTimeout = checked(value);
            return this;
        }

        /**
         * How many slots of 16 bytes hold the versions of all paths: from 1 to 2^24, and 4,096 by default. With fewer,
         * more reads go to a fresher server than they need. No level is weakened.
         */
        public Builder versionSlots(int count) {
            if (count < 1 || count > MAX_SLOTS) {
                throw new IllegalArgumentException("The version slots number 1 to " + MAX_SLOTS + ", not " + count);
            }
            versionSlots = count;
            return this;
        }

        /** Authenticates every session, as {@link org.apache.zookeeper.ZooKeeper#addAuthInfo} does. Repeatable. */
        public Builder auth(String scheme, byte[] secret) {
            credentials.add(Map.entry(scheme, secret.clone()));
            return this;
        }

        /** The stock client's settings, such as TLS and SASL. By default they come from the system properties. */
        public Builder config(ZKClientConfig value) {
            config = Objects.requireNonNull(value);
            return this;
        }

        /**
         * Returns once a server is connected. The others join as they can.
         *
         * @throws IOException if the TLS settings are unusable; or if no server can be used in time, or all are stock
         *     ZooKeeper, and then it says why for each
         */
        public OrcaClient connect() throws IOException, InterruptedException {
            Tls.check(config);
            var dispatcher = new Dispatcher(servers.getServerAddresses(),
                    new Chroot(Objects.requireNonNullElse(servers.getChrootPath(), "")),
                    new Options(timeout, sessionTimeout, versionSlots, List.copyOf(credentials), config));
            try {
                dispatcher.connect();
                return new OrcaClient(dispatcher);
            } catch (IOException | InterruptedException e) {
                dispatcher.close();
                throw e;
            }
        }

        private static Duration checked(Duration value) {
            if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(LONGEST_TIMEOUT) > 0) {
                throw new IllegalArgumentException("A timeout is from 1 ms to a day, not " + value);
            }
            return value;
        }
    }
}
