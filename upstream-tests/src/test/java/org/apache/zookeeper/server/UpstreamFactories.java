package org.apache.zookeeper.server;

import java.io.IOException;

/** Upstream's two transports under other names, since a server takes their own names to mean ORCA's. */
public final class UpstreamFactories {
    private UpstreamFactories() {}

    public static final class Nio extends NIOServerCnxnFactory {
        public Nio() throws IOException {}
    }

    public static final class Netty3 extends NettyServerCnxnFactory {}
}
