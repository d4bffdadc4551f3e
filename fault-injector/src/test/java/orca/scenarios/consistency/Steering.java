package orca.scenarios.consistency;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.client.HostProvider;

/** Tells a client which server to connect to next, or keeps it waiting until there is one. */
final class Steering implements HostProvider {
    private volatile CompletableFuture<Server> target;

    Steering(Server first) {
        target = CompletableFuture.completedFuture(first);
    }

    void hold() {
        target = new CompletableFuture<>();
    }

    void release(Server server) {
        target.obtrudeValue(server);
    }

    @Override
    public InetSocketAddress next(long spinDelay) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), target.join().clientPort());
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public void onConnected() {}

    @Override
    public boolean updateServerList(Collection<InetSocketAddress> servers, InetSocketAddress currentHost) {
        return false;
    }
}
