package orca.client;

import java.io.IOException;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientNettyX509Util;
import org.apache.zookeeper.common.X509Exception;

/** Refuses TLS settings that the stock client would ignore, or fail on in its own thread until the timeout. */
final class Tls {
    private static final String NETTY = ClientCnxnSocketNetty.class.getName();

    private Tls() {}

    static void check(ZKClientConfig config) throws IOException {
        if (!config.getBoolean(ZKClientConfig.SECURE_CLIENT)) {
            return;
        }
        if (config.getProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "ClientCnxnSocketNIO")
                .endsWith("ClientCnxnSocketNIO")) {
            throw new IOException(ZKClientConfig.SECURE_CLIENT + " needs " + ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET
                    + "=" + NETTY + ". The default transport has no TLS, and would speak plain text");
        }
        try (var stores = new ClientNettyX509Util()) {
            stores.createNettySslContextForClient(config);
        } catch (X509Exception | IllegalArgumentException e) {
            throw new IOException("Cannot use the zookeeper.ssl settings: " + e, e);
        }
    }
}
