package orca.server.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.zookeeper.server.quorum.QuorumCnxManager;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.apache.zookeeper.server.quorum.auth.NullQuorumAuthLearner;
import org.apache.zookeeper.server.quorum.auth.NullQuorumAuthServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Upstream's connection manager with its patch, against sockets that stand in for peers. */
@Timeout(120)
class ElectionLinksTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final String CONNECT_TIMEOUT = "zookeeper.cnxTimeout";

    @Test
    void silentPeerDelaysNoVoteForAnother() throws Exception {
        List<Socket> backlog = new ArrayList<>();
        try (var silent = new ServerSocket(0, 1, LOOPBACK); var healthy = new ServerSocket(0, 1, LOOPBACK)) {
            // Once its backlog is full, a listener leaves further callers unanswered.
            assertThatThrownBy(() -> {
                while (backlog.add(new Socket())) {
                    backlog.get(backlog.size() - 1).connect(silent.getLocalSocketAddress(), 300);
                }
            }).isInstanceOf(SocketTimeoutException.class);
            QuorumCnxManager manager = manager(3, Map.of(1L, peer(1, silent), 2L, peer(2, healthy)));

            new Thread(() -> List.of(1L, 2L).forEach(id -> manager.toSend(id, ByteBuffer.allocate(40)))).start();

            healthy.setSoTimeout(30_000);
            try (Socket link = healthy.accept()) {
                var in = new DataInputStream(link.getInputStream());
                assertThat(in.readLong()).isEqualTo(3);
                assertThat(in.readInt()).isEqualTo(40);
            } finally {
                manager.halt();
            }
        } finally {
            for (Socket socket : backlog) {
                socket.close();
            }
        }
    }

    @Test
    void listenerKeepsTryingUntilItsOwnNameResolves() {
        AtomicInteger lookUps = new AtomicInteger();
        QuorumServer self = new QuorumServer(1, LOOPBACK.getHostAddress(), 0, 0, null) {
            @Override
            public void recreateSocketAddresses() {
                electionAddr = lookUps.incrementAndGet() <= 3 ? InetSocketAddress.createUnresolved("unknown.invalid", 0)
                        : new InetSocketAddress(LOOPBACK, 0);
            }
        };
        QuorumCnxManager manager = manager(1, Map.of(1L, self));

        manager.listener.start();

        try {
            await().atMost(Duration.ofSeconds(30)).until(() -> Arrays.stream(manager.listener.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("accept")));
        } finally {
            manager.halt();
        }
        await().atMost(Duration.ofSeconds(30)).until(() -> !manager.listener.isAlive());
    }

    @Test
    void requestsDuringAnAttemptShareOneMoreAttempt() {
        Semaphore ends = new Semaphore(0);
        AtomicInteger attempts = new AtomicInteger();
        Dialer dialer = new Dialer(peer -> {
            attempts.incrementAndGet();
            ends.acquireUninterruptibly();
        });

        IntStream.range(0, 5).forEach(request -> dialer.request(1));
        ends.release(5);

        await().atMost(Duration.ofSeconds(30)).during(Duration.ofMillis(200)).until(() -> attempts.get() == 2);
    }

    private static QuorumServer peer(long id, ServerSocket listener) {
        return new QuorumServer(id, LOOPBACK.getHostAddress(), 0, listener.getLocalPort(), null);
    }

    private static QuorumCnxManager manager(long id, Map<Long, QuorumServer> view) {
        System.setProperty(CONNECT_TIMEOUT, "60000");
        try {
            return new QuorumCnxManager(id, view, new NullQuorumAuthServer(), new NullQuorumAuthLearner(), 0, false, 1,
                    false);
        } finally {
            System.clearProperty(CONNECT_TIMEOUT);
        }
    }
}
