package orca.faults.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Plain sockets stand in for two servers, of which the first has called the second. */
class LinksTest {
    private final Ports ports = new Ports();
    private final List<PeerPorts> peers = List.of(PeerPorts.reserve(ports), PeerPorts.reserve(ports));
    private final Links links = new Links(peers, ports);
    private final Server one = new Server(1, 0, Path.of("unused"), Map.of(), Ensemble.builder());
    private final Server two = new Server(2, 0, Path.of("unused"), Map.of(), Ensemble.builder());
    private final Socket caller = new Socket();
    private Socket callee;

    @BeforeEach
    void connect() throws IOException {
        try (var listener = new ServerSocket()) {
            listener.bind(Ports.address(peers.get(1).quorum()));
            caller.connect(Ports.address(links.proxy(1, 2).quorum()));
            callee = listener.accept();
        }
    }

    @AfterEach
    void close() throws IOException {
        caller.close();
        callee.close();
        links.close();
        ports.close();
    }

    @Test
    void oneWayCutHoldsOneDirectionUntilHealed() throws IOException {
        links.cutOneWay(one, two);
        caller.getOutputStream().write(1);
        callee.getOutputStream().write(2);

        assertThat(read(caller)).isEqualTo(2);
        assertSilent(callee);
        links.heal();
        assertThat(read(callee)).isEqualTo(1);
    }

    @Test
    void closeDoesNotCrossACut() throws IOException {
        links.isolate(one);
        caller.close();
        callee.getOutputStream().write(1);

        assertSilent(callee);
    }

    @Test
    void delayAddsLatency() throws IOException {
        links.delay(one, two, Duration.ofMillis(150));
        long sentNanos = System.nanoTime();
        caller.getOutputStream().write(1);

        assertThat(read(callee)).isEqualTo(1);
        assertThat(Duration.ofNanos(System.nanoTime() - sentNanos)).isGreaterThanOrEqualTo(Duration.ofMillis(150));
    }

    @Test
    void resetDiscardsWhatACutHolds() throws IOException {
        callee.getOutputStream().write(2);
        assertThat(read(caller)).isEqualTo(2);
        links.cut(one, two);
        caller.getOutputStream().write(1);

        links.reset(two, one);
        links.heal(one, two);

        assertThatThrownBy(() -> read(callee)).isInstanceOf(SocketException.class);
    }

    @Test
    void resetOfOneServerDiscardsItsLastWords() throws IOException {
        callee.getOutputStream().write(2);
        assertThat(read(caller)).isEqualTo(2);
        links.isolate(one);
        caller.getOutputStream().write(1);
        caller.close();

        links.reset(one);
        links.heal();

        assertThatThrownBy(() -> read(callee)).isInstanceOf(SocketException.class);
    }

    private static int read(Socket socket) throws IOException {
        socket.setSoTimeout(20_000);
        return socket.getInputStream().read();
    }

    private static void assertSilent(Socket socket) throws IOException {
        socket.setSoTimeout(200);
        assertThatThrownBy(socket.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
    }
}
