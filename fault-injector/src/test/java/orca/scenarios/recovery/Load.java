package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;

/** Overwrites one znode as fast as its server allows, until the count is reached or a write fails. */
final class Load implements AutoCloseable {
    static final int MEGABYTE = 1_000_000;

    private final Client client;
    private final String path;
    private final byte[] value;
    private final AtomicInteger unsent = new AtomicInteger();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger version = new AtomicInteger();

    Load(Server server, String path, int valueBytes) throws Exception {
        this.path = path;
        value = new byte[valueBytes];
        client = Client.connect(server);
        client.add(path);
    }

    Load start(int count) {
        unsent.set(count);
        IntStream.range(0, Math.min(100, 4 * MEGABYTE / value.length)).forEach(slot -> send());
        return this;
    }

    /** Starts with no end, and returns once it is under way. */
    Load start() {
        start(Integer.MAX_VALUE);
        awaitMore(300);
        return this;
    }

    /** Makes this many writes, all of which must succeed. */
    void write(int count) {
        int goal = acknowledged() + count;
        assertThat(start(count).finish()).isEqualTo(goal);
    }

    void awaitMore(int count) {
        int goal = acknowledged() + count;
        Checks.soon().until(() -> acknowledged() >= goal);
    }

    /** The highest version that a reply has shown. */
    int acknowledged() {
        return version.get();
    }

    int readOnceReconnected() {
        return Checks.soon().ignoreException(KeeperException.ConnectionLossException.class)
                .until(() -> client.exists(path, false), Objects::nonNull).getVersion();
    }

    int finish() {
        Checks.soon().until(() -> inFlight.get() == 0);
        return acknowledged();
    }

    int stop() {
        unsent.set(0);
        return finish();
    }

    @Override
    public void close() {
        client.close();
    }

    private void send() {
        if (unsent.getAndDecrement() > 0) {
            inFlight.incrementAndGet();
            client.setData(path, value, -1, (code, ignored, context, stat) -> {
                if (code == Code.OK.intValue()) {
                    version.set(stat.getVersion());
                    send();
                }
                inFlight.decrementAndGet();
            }, null);
        }
    }
}
