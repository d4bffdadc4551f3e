package orca.wide;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import orca.faults.ensemble.Commands;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.load.LoadException;
import orca.load.Sessions;
import orca.load.Ycsb;
import orca.ycsb.StandardWorkload;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.client.ZKClientConfig;

/** Workload A over mutual TLS, with the JDK's provider. Both ends use one throwaway key. */
final class Tls {
    private static final String PASSWORD = "throwaway";

    private Tls() {}

    /** Makes the key, and gives each server a secure port from its start on. Returns their addresses, by id. */
    static List<String> equip(Ensemble ensemble) {
        makeKey(keyStore(ensemble));
        var addresses = new ArrayList<String>();
        for (Server server : ensemble.servers()) {
            int port = ensemble.sparePort();
            server.configure("secureClientPortAddress", "127.0.0.1").configure("secureClientPort", "" + port);
            stores(ensemble).forEach(server::configure);
            if (server.distribution() != Distribution.ORCA) {
                server.configure("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory");
            }
            addresses.add("127.0.0.1:" + port);
        }
        return addresses;
    }

    static List<Reading> measure(Rig rig, Duration duration) throws InterruptedException {
        var config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNetty.class.getName());
        stores(rig.trial().ensemble()).forEach((key, value) -> config.setProperty("zookeeper." + key, value));
        try (var sessions = Sessions.open(rig.secureAddresses(), WidePlan.SESSIONS, config)) {
            rig.trial().tidy();
            return rig.loop(sessions, new Ycsb(StandardWorkload.A, rig.records()), duration);
        }
    }

    /** ZooKeeper trusts only a store's certificate entries, so the key's certificate is added as one. */
    private static void makeKey(String file) {
        Commands.run(Commands.jdkTool("keytool"), "-genkeypair", "-keyalg", "EC", "-alias", "key", "-dname",
                "CN=localhost", "-ext", "san=ip:127.0.0.1,dns:localhost", "-storepass", PASSWORD, "-keystore", file);
        try {
            KeyStore store = KeyStore.getInstance(new File(file), PASSWORD.toCharArray());
            store.setCertificateEntry("trusted", store.getCertificate("key"));
            try (OutputStream out = Files.newOutputStream(Path.of(file))) {
                store.store(out, PASSWORD.toCharArray());
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new LoadException("Cannot make a key for TLS", e);
        }
    }

    private static Map<String, String> stores(Ensemble ensemble) {
        return Map.of("ssl.keyStore.location", keyStore(ensemble), "ssl.keyStore.password", PASSWORD,
                "ssl.trustStore.location", keyStore(ensemble), "ssl.trustStore.password", PASSWORD);
    }

    private static String keyStore(Ensemble ensemble) {
        return ensemble.directory().resolve("key.p12").toString();
    }
}
