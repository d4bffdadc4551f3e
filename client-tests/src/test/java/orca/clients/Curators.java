package orca.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.curator.RetryPolicy;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryUntilElapsed;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.HostProvider;

/** Opens Curator clients that each start on a chosen server, and closes them all. */
final class Curators implements AutoCloseable {
    static final Duration LONG_SESSION = Duration.ofSeconds(40);
    static final RetryPolicy PERSISTENT = new RetryUntilElapsed((int) Patience.LIMIT.toMillis(), 100);

    private final List<String> servers;
    private final List<CuratorFramework> opened = new ArrayList<>();

    Curators(List<String> servers) {
        this.servers = servers;
    }

    CuratorFramework open(int server) throws InterruptedException {
        return open(server, PERSISTENT, LONG_SESSION);
    }

    CuratorFramework open(int server, RetryPolicy retries, Duration sessionTimeout) throws InterruptedException {
        CuratorFramework client = CuratorFrameworkFactory.builder().connectString(String.join(",", servers))
                .sessionTimeoutMs((int) sessionTimeout.toMillis()).retryPolicy(retries)
                .zookeeperFactory((hosts, timeoutMillis, watcher, readOnly) ->
                        new ZooKeeper(hosts, timeoutMillis, watcher, readOnly, new InTurn(hosts, server)))
                .build();
        opened.add(client);
        client.start();
        assertThat(client.blockUntilConnected((int) Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return client;
    }

    @Override
    public void close() {
        // Each close takes the client a tenth of a second.
        opened.stream().map(client -> new Thread(client::close)).peek(Thread::start).toList()
                .forEach(closing -> Patience.eventually().until(() -> !closing.isAlive()));
    }

    /** The stock provider shuffles the servers. */
    private static final class InTurn implements HostProvider {
        private final List<InetSocketAddress> addresses;
        private int turn;

        InTurn(String hosts, int first) {
            addresses = new ConnectStringParser(hosts).getServerAddresses();
            turn = first;
        }

        @Override
        public int size() {
            return addresses.size();
        }

        @Override
        public InetSocketAddress next(long spinDelayMillis) {
            InetSocketAddress unresolved = addresses.get(turn++ % size());
            return new InetSocketAddress(unresolved.getHostString(), unresolved.getPort());
        }

        @Override
        public void onConnected() {}

        @Override
        public boolean updateServerList(Collection<InetSocketAddress> offered, InetSocketAddress current) {
            return false;
        }
    }
}
