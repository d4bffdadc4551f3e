package orca.server.role;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import orca.cad.Mode;
import orca.server.config.Configuration;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads {@code serverCnxnFactory}, which chooses the pipeline as well as the transport. */
public final class Factories {
    private static final Logger LOG = LoggerFactory.getLogger(Factories.class);
    private static final Set<String> REPLACED = Set.of(Node.class.getName(),
            "org.apache.zookeeper.server.NIOServerCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory");
    /** The leak detector slows every buffer's callers. The others keep classes that are never used from the start. */
    private static final Map<String, String> NETTY_DEFAULTS = Map.of("io.netty.leakDetection.level", "disabled",
            "io.netty.allocator.type", "pooled", "io.netty.jfr.enabled", "false");

    private Factories() {}

    /** ORCA's transport takes the place of both of ZooKeeper's. Any other class is the user's own. */
    public static boolean meansOrca(@Nullable String className) {
        return className == null || REPLACED.contains(className.strip());
    }

    /** The factory for a server that has its process to itself. */
    public static ServerCnxnFactory forMain(@Nullable Configuration file) throws IOException {
        Configuration configuration = file == null ? Configuration.withoutFile() : file;
        String className = System.getProperty(ServerCnxnFactory.ZOOKEEPER_SERVER_CNXN_FACTORY);
        if (meansOrca(className)) {
            NETTY_DEFAULTS.forEach(System.getProperties()::putIfAbsent);
            return new Node(configuration, true);
        }
        String effect = "serverCnxnFactory=" + className + " runs ZooKeeper 3.4's pipeline instead of ORCA's";
        if (configuration.settings().mode() != Mode.CLASSIC || configuration.tls().isPresent()
                || configuration.metrics().isPresent() || configuration.secretPasswords()) {
            throw new IOException(effect + ", which has no orca.* keys, TLS or metrics provider; remove that key");
        }
        configuration.warnings().forEach(LOG::warn);
        LOG.warn(effect);
        return ServerCnxnFactory.createFactory();
    }
}
