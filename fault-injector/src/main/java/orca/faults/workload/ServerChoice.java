package orca.faults.workload;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.client.HostProvider;

/** Tells a client where to connect next, without the stock provider's pause, and remembers the answer. */
final class ServerChoice implements HostProvider {
    private final List<Server> allowed;
    private final Random random;
    private volatile int current;

    ServerChoice(List<Server> allowed, long seed) {
        this.allowed = allowed;
        random = new Random(seed);
    }

    int current() {
        return current;
    }

    @Override
    public int size() {
        return allowed.size();
    }

    @Override
    public InetSocketAddress next(long spinDelay) {
        Server server = allowed.get(random.nextInt(allowed.size()));
        current = server.id();
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), server.clientPort());
    }

    @Override
    public void onConnected() {}

    @Override
    public boolean updateServerList(Collection<InetSocketAddress> servers, InetSocketAddress currentHost) {
        return false;
    }
}
