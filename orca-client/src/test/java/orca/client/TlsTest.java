package orca.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    private final ZKClientConfig config = new ZKClientConfig();

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"ClientCnxnSocketNIO", "org.apache.zookeeper.ClientCnxnSocketNIO"})
    void transportWithoutTlsIsRefused(String transport) throws IOException {
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, transport);

        assertRefusedUnsent("needs zookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty");
    }

    @Test
    void missingStoreIsNamed(@TempDir Path directory) throws IOException {
        trust(directory.resolve("absent.p12"), "right");

        assertRefusedUnsent("absent.p12");
    }

    @Test
    void wrongPasswordIsRefused(@TempDir Path directory) throws Exception {
        var store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (var out = Files.newOutputStream(directory.resolve("trust.p12"))) {
            store.store(out, "right".toCharArray());
        }
        trust(directory.resolve("trust.p12"), "wrong");

        assertRefusedUnsent("Integrity check failed");
    }

    private void trust(Path store, String password) {
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "ClientCnxnSocketNetty");
        config.setProperty("zookeeper.ssl.trustStore.location", store.toString());
        config.setProperty("zookeeper.ssl.trustStore.password", password);
    }

    private void assertRefusedUnsent(String cause) throws IOException {
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            server.configureBlocking(false);
            var builder = OrcaClient.builder(Handle.nameOf((InetSocketAddress) server.getLocalAddress()))
                    .timeout(Duration.ofSeconds(2)).auth("digest", "ann:secret".getBytes(UTF_8)).config(config);

            assertThatIOException().isThrownBy(builder::connect).withMessageContaining(cause);
            assertThat(server.accept()).as("a connection").isNull();
        }
    }
}
