package orca.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.StaticHostProvider;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.proto.RequestHeader;

/** A stock session with one server, which brings its TLS, SASL, pings and reconnects, and carries envelopes. */
@SuppressWarnings("try") // The superclass's close() throws InterruptedException.
final class Handle extends ZooKeeper {

    /** One server, without the pause that the stock provider makes after trying them all. */
    private record OneServer(HostProvider resolver) implements HostProvider {
        @Override
        public int size() {
            return 1;
        }

        @Override
        public InetSocketAddress next(long spinDelay) {
            return resolver.next(0);
        }

        @Override
        public void onConnected() {}

        @Override
        public boolean updateServerList(Collection<InetSocketAddress> servers, InetSocketAddress current) {
            return false;
        }
    }

    Handle(InetSocketAddress address, int timeoutMillis, ZKClientConfig config, Watcher watcher) throws IOException {
        super(nameOf(address), timeoutMillis, watcher, false, new OneServer(new StaticHostProvider(List.of(address))),
                config);
    }

    static String nameOf(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    /** Reports the reply's error code. For a session that is over, it may do so before it returns. */
    void send(Packet<?> packet, IntConsumer done) {
        AsyncCallback.VoidCallback callback = (code, path, context) -> done.accept(code);
        cnxn.queuePacket(new RequestHeader(0, Packet.ENVELOPE), packet.header, packet, packet, callback, null, null,
                null, null);
    }

    /** Closing waits for the server, which may be unreachable, so it has a thread of its own. */
    Thread closeInBackground() {
        Thread closer = new Thread(() -> {
            try {
                close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }, "orca-client-close");
        closer.setDaemon(true);
        closer.start();
        return closer;
    }
}
