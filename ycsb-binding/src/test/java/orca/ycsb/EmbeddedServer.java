package orca.ycsb;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** A stock server inside the test's own process, where the test can see what it holds and was sent. */
record EmbeddedServer(ZooKeeperServer server, ServerCnxnFactory listener) implements AutoCloseable {
    static EmbeddedServer start(Path directory) throws IOException, InterruptedException {
        var server = new ZooKeeperServer(directory.toFile(), directory.toFile(), 2000);
        var listener = ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.startup(server);
        return new EmbeddedServer(server, listener);
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    long requestsReceived() {
        return server.serverStats().getPacketsReceived();
    }

    int childrenOf(String path) {
        return server.getZKDatabase().getNode(path).getChildren().size();
    }

    @Override
    public void close() {
        listener.shutdown();
    }
}
