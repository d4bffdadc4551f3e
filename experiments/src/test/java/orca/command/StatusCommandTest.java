package orca.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class StatusCommandTest {
    @Test
    void serverThatRunsAnotherModeThanItsOwnShowsBoth() throws IOException {
        String address = serverThatSays("""
                zk_server_state\tleader
                zk_orca_configured_mode\torca
                zk_orca_effective_mode\tlinearizable
                zk_orca_applied_index\t4294967299
                zk_orca_persisted_index\t4294967298
                zk_orca_durable_index\t4294967297
                zk_orca_active_set_size\t3
                zk_orca_lease_held\t1
                """);

        Invocation run = Invocation.of("status", address + "/chroot");

        assertThat(run.status()).isZero();
        assertThat(run.out()).containsIgnoringWhitespaces("| " + address
                + " | leader | linearizable (configured orca) | 0x100000003 | 0x100000002 | 0x100000001 | held | 3 |");
    }

    @Test
    void oneServersRefusalIsQuotedAndTheOthersAreStillShown() throws IOException {
        String stock = serverThatSays("zk_version\t3.4.14-abc, built on a day\nzk_server_state\tfollower\n");
        String refusing = serverThatSays("mntr is\u001b not allowed\n");
        String mute = serverThatSays("");

        Invocation run = Invocation.of("status", stock + "," + refusing, mute);

        assertThat(run.status()).isOne();
        assertThat(run.out()).containsIgnoringWhitespaces(stock + " | follower | stock 3.4.14 | - | - | - | - | - |")
                .contains(refusing + " | unknown");
        assertThat(run.err().lines()).containsExactly(
                refusing + " says: mntr is  not allowed", mute + " closed the connection without an answer");
    }

    private static String serverThatSays(String reply) throws IOException {
        var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        new Thread(() -> {
            try (listener; Socket client = listener.accept()) {
                if (new String(client.getInputStream().readNBytes(4), UTF_8).equals("mntr")) {
                    client.getOutputStream().write(reply.getBytes(UTF_8));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }).start();
        return "127.0.0.1:" + listener.getLocalPort();
    }
}
