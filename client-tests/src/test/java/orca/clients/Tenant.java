package orca.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.framework.recipes.nodes.PersistentNode;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.zookeeper.CreateMode;

/**
 * An application with everything on one Curator session at the doomed leader: it leads a latch, keeps an ephemeral
 * node, and makes a blind write that no other server gets. A rival waits for the latch.
 */
final class Tenant implements AutoCloseable {
    static final String NODE = "/tenant/node";
    static final String NOTES = "/tenant/notes";
    static final String NOTE = "unread";

    /** Such as "tenant leads", "tenant yields" and "rival leads". */
    final List<String> leadership = new CopyOnWriteArrayList<>();
    final List<ConnectionState> states = new CopyOnWriteArrayList<>();
    /** The result code of the blind write. */
    final CompletableFuture<Integer> blindWrite = new CompletableFuture<>();
    final long firstSession;

    private final CuratorFramework client;
    private final PersistentNode node;
    private final LeaderLatch latch;
    private final LeaderLatch rival;

    Tenant(Curators clients, Duration sessionTimeout) throws Exception {
        client = clients.open(0, Curators.PERSISTENT, sessionTimeout);
        client.getConnectionStateListenable().addListener((source, state) -> states.add(state));
        client.create().creatingParentsIfNeeded().forPath(NOTES);
        node = new PersistentNode(client, CreateMode.EPHEMERAL, false, NODE, "here".getBytes(UTF_8));
        node.start();
        assertThat(node.waitForInitialCreate(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        latch = contend(client, "tenant");
        Patience.eventually().until(latch::hasLeadership);
        rival = contend(clients.open(1), "rival");
        Patience.eventually().until(() -> latch.getParticipants().size() == 2);
        firstSession = session();
    }

    void writeBlindly() throws Exception {
        client.setData().inBackground((source, event) -> blindWrite.complete(event.getResultCode()))
                .forPath(NOTES, NOTE.getBytes(UTF_8));
    }

    long session() throws Exception {
        return client.getZookeeperClient().getZooKeeper().getSessionId();
    }

    private LeaderLatch contend(CuratorFramework contender, String name) throws Exception {
        var entry = new LeaderLatch(contender, "/tenant/latch", name);
        entry.addListener(new LeaderLatchListener() {
            @Override
            public void isLeader() {
                leadership.add(name + " leads");
            }

            @Override
            public void notLeader() {
                leadership.add(name + " yields");
            }
        });
        entry.start();
        return entry;
    }

    @Override
    public void close() throws IOException {
        rival.close();
        latch.close();
        node.close();
    }
}
