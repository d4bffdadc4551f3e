package orca.scenarios;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.client.ZKClientConfig;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Clients that are closed when the test ends. */
public final class Clients implements AfterEachCallback {
    public static final Duration PATIENCE = Duration.ofSeconds(90);
    public static final Duration SESSION_TIMEOUT = Duration.ofSeconds(30);

    private final List<Client> opened = new ArrayList<>();

    public static ConditionFactory patiently() {
        return await().atMost(PATIENCE).pollInSameThread();
    }

    public Client connect(String hosts) throws IOException {
        return open(hosts, new ZKClientConfig(), false).await(KeeperState.SyncConnected);
    }

    public Client open(String hosts, ZKClientConfig config, boolean canBeReadOnly) throws IOException {
        Client client = new Client(hosts, SESSION_TIMEOUT, config, canBeReadOnly);
        opened.add(client);
        return client;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        opened.forEach(Client::close);
    }
}
