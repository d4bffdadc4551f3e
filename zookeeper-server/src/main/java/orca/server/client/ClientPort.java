package orca.server.client;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import orca.server.wire.Loop;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The port that clients connect to. It stays open between roles, and turns sessions away meanwhile. */
public abstract class ClientPort extends ServerCnxnFactory {
    private static final Logger LOG = LoggerFactory.getLogger(ClientPort.class);

    private final Loop loop = new Loop();
    private final Counters counters = new Counters();
    private final FourLetterWords words = new FourLetterWords(this);
    private final Map<InetAddress, Integer> socketsByHost = new HashMap<>();
    private final AtomicInteger sockets = new AtomicInteger();

    private volatile int maxSocketsPerHost;
    private volatile @Nullable ClientService service;
    private @Nullable Channel listener;
    private boolean acceptsSessions;
    /** Starts from the wall clock, so that a restart hands out no id twice. */
    private long sessionCounter = (System.currentTimeMillis() << 24) >>> 8;

    /** Stops the process, because its state can no longer be trusted. */
    public abstract void halt(Throwable cause);

    public final Loop loop() {
        return loop;
    }

    public final Counters counters() {
        return counters;
    }

    /** Puts a role's service behind the port. Without sessions it answers only four-letter words. */
    public final void serve(ClientService started, boolean sessions) {
        service = started;
        acceptsSessions = sessions;
        setZooKeeperServer(started.server);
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

    @Override
    public final void configure(InetSocketAddress address, int maxClientCnxns) throws IOException {
        configureSaslLogin();
        maxSocketsPerHost = maxClientCnxns;
        ChannelFuture bound = new ServerBootstrap().group(loop.netty()).channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel);
                    }
                })
                .bind(address).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException("Cannot listen on " + address + ": " + bound.cause().getMessage(), bound.cause());
        }
        listener = bound.channel();
    }

    @Override
    public final void start() {}

    @Override
    public final void join() throws InterruptedException {
        loop.netty().terminationFuture().await();
    }

    @Override
    public void shutdown() {
        loop.close();
        words.close();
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

    @Override
    public final Iterable<ServerCnxn> getConnections() {
        synchronized (cnxns) {
            return List.copyOf(cnxns);
        }
    }

    @Override
    public final int getNumAliveConnections() {
        return sockets.get();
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

    /** A standalone server has id 0, and numbers its sessions as server 1. */
    final long nextSessionId(long serverId) {
        return (Math.max(serverId, 1) << 56) | sessionCounter++;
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

    private void accept(Channel channel) {
        InetAddress host = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        if (maxSocketsPerHost > 0 && socketsByHost.getOrDefault(host, 0) >= maxSocketsPerHost) {
            LOG.warn("Refusing a connection from {}, which has maxClientCnxns={} already", host, maxSocketsPerHost);
            var unused = channel.close();
            return;
        }
        socketsByHost.merge(host, 1, Integer::sum);
        sockets.incrementAndGet();
        var unused = channel.closeFuture().addListener(closed -> {
            socketsByHost.computeIfPresent(host, (key, count) -> count == 1 ? null : count - 1);
            sockets.decrementAndGet();
        });
        channel.pipeline().addLast(new ClientDecoder(this));
    }
}
