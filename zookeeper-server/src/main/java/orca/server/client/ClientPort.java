package orca.server.client;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import orca.server.config.Address;
import orca.server.config.Configuration;
import orca.server.storage.Owners;
import orca.server.wire.Loop;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ports that clients connect to. They stay open between roles, and turn sessions away meanwhile. */
public abstract class ClientPort extends ServerCnxnFactory {
    private static final Logger LOG = LoggerFactory.getLogger(ClientPort.class);

    private static final long JMX_BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long JMX_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Configuration configuration;
    private final Loop loop;
    private final SecureRandom random = new SecureRandom();
    private final Counters counters = new Counters();
    private final FourLetterWords words = new FourLetterWords(this);
    private final Map<InetAddress, Integer> socketsByHost = new ConcurrentHashMap<>();
    /** The far ends of all sockets, with a session or not. */
    private final Map<Channel, InetSocketAddress> sockets = new ConcurrentHashMap<>();
    /** A burst of TLS handshakes on the event loop would hold up leases and heartbeats. */
    private final ExecutorService handshakes =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("orca-tls", true));

    private volatile int maxSocketsPerHost;
    private volatile @Nullable ClientService service;
    private @Nullable Channel listener;
    private boolean acceptsSessions;
    private long burstUntilNanos;

    @SuppressWarnings("this-escape") // FourLetterWords only keeps the reference.
    protected ClientPort(Configuration configuration) {
        this.configuration = configuration;
        loop = new Loop(configuration.eventLoops());
    }

    /** Stops the server, because its state can no longer be trusted. */
    public abstract void halt(Throwable cause);

    public final Configuration configuration() {
        return configuration;
    }

    public final Loop loop() {
        return loop;
    }

    public final SecureRandom random() {
        return random;
    }

    public final Counters counters() {
        return counters;
    }

    /** Puts a role's service behind the port. Without sessions it answers only four-letter words. */
    public final void serve(ClientService started, boolean sessions) {
        service = started;
        acceptsSessions = sessions;
        setZooKeeperServer(started.server.stock());
    }

    /** Closes every session's connection, and accepts none until the next {@link #serve}. */
    public final void stopServing() {
        connections().forEach(ClientConnection::close);
        service = null;
        setZooKeeperServer(null);
    }

    public final long outstandingRequests() {
        return connections().stream().mapToLong(ClientConnection::getOutstandingRequests).sum();
    }

    /** The lines of {@code mntr} without their {@code zk_}, or none between roles. Not for the event loop to call. */
    public final Map<String, Object> metrics() {
        ClientService current = service;
        return current == null ? Map.of() : words.monitor(current);
    }

    @Override
    public void configure(@Nullable InetSocketAddress given, int maxClientCnxns) throws IOException {
        InetSocketAddress address = given == null ? new InetSocketAddress(0) : given;
        configureSaslLogin();
        maxSocketsPerHost = maxClientCnxns;
        if (!configuration.speaksOnlyTls()) {
            listen(address.isUnresolved() ? new Address(address.getHostString(), address.getPort()).awaitResolved()
                    : address, null);
        }
        if (configuration.tls().isPresent()) {
            listen(configuration.tls().get().address().awaitResolved(), configuration.tls().get().context());
        }
    }

    @Override
    public final void join() throws InterruptedException {
        loop.main().terminationFuture().await();
    }

    @Override
    public void shutdown() {
        loop.close();
        words.close();
        handshakes.shutdown();
        if (login != null) {
            login.shutdown();
        }
    }

    @Override
    public final void closeAll() {
        loop.execute(() -> connections().forEach(ClientConnection::close));
    }

    @Override
    public final void closeSession(long sessionId) {
        ClientService current = service;
        if (current != null) {
            current.closeSession(sessionId);
        }
    }

    /** A bean is a large part of what a short session costs, so in a burst only a connection that lasts gets one. */
    @Override
    public final void registerConnection(ServerCnxn connection) {
        boolean inBurst = loop.nowNanos() < burstUntilNanos;
        burstUntilNanos = loop.nowNanos() + JMX_BURST_NANOS;
        if (!inBurst) {
            super.registerConnection(connection);
            return;
        }
        var _ = loop.schedule(() -> {
            synchronized (cnxns) {
                if (cnxns.contains(connection)) {
                    super.registerConnection(connection);
                }
            }
        }, JMX_DELAY_NANOS);
    }

    @Override
    public final Iterable<ServerCnxn> getConnections() {
        synchronized (cnxns) {
            return List.copyOf(cnxns);
        }
    }

    @Override
    public final int getNumAliveConnections() {
        return sockets.size();
    }

    @Override
    public final InetSocketAddress getLocalAddress() {
        return (InetSocketAddress) Objects.requireNonNull(listener, "not configured").localAddress();
    }

    @Override
    public final int getLocalPort() {
        return getLocalAddress().getPort();
    }

    @Override
    public final int getMaxClientCnxnsPerHost() {
        return maxSocketsPerHost;
    }

    @Override
    public final void setMaxClientCnxnsPerHost(int max) {
        maxSocketsPerHost = max;
    }

    /** The service that a new session would get. */
    final @Nullable ClientService service() {
        return acceptsSessions ? service : null;
    }

    /** The service that four-letter words report on. */
    final @Nullable ClientService reported() {
        return service;
    }

    final FourLetterWords words() {
        return words;
    }

    final List<ClientConnection> connections() {
        synchronized (cnxns) {
            return cnxns.stream().map(ClientConnection.class::cast).toList();
        }
    }

    /** Those that have sent no connect request: nothing yet, or a four-letter word. */
    final Set<InetSocketAddress> otherSockets() {
        Set<InetSocketAddress> others = new HashSet<>(sockets.values());
        connections().forEach(connection -> others.remove(connection.getRemoteSocketAddress()));
        return others;
    }

    /** Random, since a password may follow from it. A standalone server has id 0, and stands in as server 1. */
    final long nextSessionId(long serverId) {
        long id = (Math.max(serverId, 1) << 56) | (random.nextLong() >>> 8);
        return Owners.isSelfDeleting(id) ? nextSessionId(serverId) : id;
    }

    final void opened(ClientConnection connection) {
        synchronized (cnxns) {
            cnxns.add(connection);
        }
    }

    final void closed(ClientConnection connection) {
        synchronized (cnxns) {
            cnxns.remove(connection);
        }
        unregisterConnection(connection);
    }

    private void listen(InetSocketAddress address, @Nullable SslContext tls) throws IOException {
        ChannelFuture bound = new ServerBootstrap().group(loop.main(), loop.clients())
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, tls);
                    }
                })
                .bind(address).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException("Cannot listen on " + address, bound.cause());
        }
        LOG.info("Listening for {} clients on {}", tls == null ? "plaintext" : "TLS", address);
        if (listener == null) {
            listener = bound.channel();
        }
    }

    private void accept(Channel channel, @Nullable SslContext tls) {
        InetSocketAddress remote = (InetSocketAddress) channel.remoteAddress();
        InetAddress host = remote.getAddress();
        int fromHost = socketsByHost.merge(host, 1, Integer::sum);
        var _ = channel.closeFuture().addListener(closed -> {
            socketsByHost.computeIfPresent(host, (key, count) -> count == 1 ? null : count - 1);
            sockets.remove(channel);
        });
        if (maxSocketsPerHost > 0 && fromHost > maxSocketsPerHost) {
            LOG.warn("Refusing a connection from {}, which has maxClientCnxns={} already", host, maxSocketsPerHost);
            var _ = channel.close();
            return;
        }
        sockets.put(channel, remote);
        if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc(), handshakes));
        }
        loop.attach(channel, new ClientDecoder(this));
    }
}
