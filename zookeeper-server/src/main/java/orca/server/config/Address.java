package orca.server.config;

import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host as it was written, and a port. The name is looked up only when it is needed. */
public record Address(String host, int port) {
    static final String ANY_HOST = "0.0.0.0";
    /** A name, an IPv4 address, or an IPv6 address in brackets. */
    static final String HOST = "[\\w.-]+|\\[[\\w:.%-]+]";

    private static final Logger LOG = LoggerFactory.getLogger(Address.class);
    private static final int LOOKUPS_PER_WARNING = 30;

    public Address {
        host = host.replaceAll("^\\[|]$", "");
    }

    /** The address that a pair of keys gives, if the port is set. */
    static Optional<Address> of(Values values, String hostKey, String portKey) {
        return values.port(portKey).map(port -> new Address(host(values, hostKey).orElse(ANY_HOST), port));
    }

    static Optional<String> host(Values values, String key) {
        Optional<String> host = values.text(key);
        if (host.isPresent() && !host.get().matches(HOST + "|[\\w.]*(:[\\w.%-]*){2,}")) {
            throw values.invalid(key, "a host name or an IP address");
        }
        return host;
    }

    boolean isWildcard() {
        return host.equals(ANY_HOST) || host.matches("[0:]+");
    }

    /** Waits for as long as the name is unknown: a new machine or pod may be running before its DNS record is there. */
    public InetSocketAddress awaitResolved() throws InterruptedIOException {
        for (int lookups = 0;; lookups++) {
            InetSocketAddress address = new InetSocketAddress(host, port);
            if (!address.isUnresolved()) {
                return address;
            }
            if (lookups % LOOKUPS_PER_WARNING == 0) {
                LOG.warn("Cannot listen on {} yet, since that name does not resolve; trying again every second", this);
            }
            try {
                TimeUnit.SECONDS.sleep(1);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("Stopped waiting for " + host + " to resolve");
            }
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
