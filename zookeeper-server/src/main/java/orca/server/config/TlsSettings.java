package orca.server.config;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;

/** {@code secureClientPort} and the {@code ssl.*} keys. The stores are read once, so a bad one stops the start. */
public final class TlsSettings {
    private static final String PORT = "secureClientPort";
    private static final String HOST = "secureClientPortAddress";
    private static final String CLIENT_AUTH = "ssl.clientAuth";
    private static final String PROTOCOL = "ssl.protocol";
    private static final String PROTOCOLS = "ssl.enabledProtocols";
    private static final String CIPHERS = "ssl.ciphersuites";
    static final List<String> KEYS = List.of(PORT, HOST, CLIENT_AUTH, PROTOCOL, PROTOCOLS, CIPHERS,
            "ssl.keyStore.location", "ssl.keyStore.password", "ssl.keyStore.passwordPath", "ssl.keyStore.type",
            "ssl.trustStore.location", "ssl.trustStore.password", "ssl.trustStore.passwordPath", "ssl.trustStore.type");

    private static final List<String> VERSIONS = List.of("TLSv1.3", "TLSv1.2");

    private final Address address;
    private final KeyFile keyStore;
    private final SslContext context;

    private TlsSettings(Address address, Values values) {
        this.address = address;
        keyStore = new KeyFile(values, "ssl.keyStore");
        SslContextBuilder builder = keyStore.identity(true);
        ClientAuth clientAuth = switch (values.choice(CLIENT_AUTH, List.of("need", "want", "none")).orElse("need")) {
            case "none" -> ClientAuth.NONE;
            case "want" -> ClientAuth.OPTIONAL;
            default -> ClientAuth.REQUIRE;
        };
        if (clientAuth != ClientAuth.NONE) {
            new KeyFile(values, "ssl.trustStore").trustedBy(builder);
        }
        SSLEngine platform = build(builder).newEngine(ByteBufAllocator.DEFAULT);
        List<String> ciphers = values.list(CIPHERS);
        if (!List.of(platform.getSupportedCipherSuites()).containsAll(ciphers)) {
            throw values.invalid(CIPHERS, "any of " + String.join(", ", platform.getSupportedCipherSuites()));
        }
        context = build(builder.clientAuth(clientAuth).protocols(protocols(values))
                .ciphers(ciphers.isEmpty() ? null : ciphers));
    }

    static Optional<TlsSettings> read(Values values) {
        if (values.text(HOST).isPresent() && values.text(PORT).isEmpty()) {
            throw new IllegalArgumentException(HOST + " needs " + PORT);
        }
        return Address.of(values, HOST, PORT).map(address -> new TlsSettings(address, values));
    }

    public Address address() {
        return address;
    }

    public SslContext context() {
        return context;
    }

    /** Sockets for asking this very server, which present its certificate and trust no other. */
    SSLSocketFactory ownSockets() {
        SslContextBuilder builder = keyStore.identity(false);
        keyStore.trustedBy(builder);
        return ((JdkSslContext) build(builder)).context().getSocketFactory();
    }

    private static List<String> protocols(Values values) {
        // Lists written for older JDKs still name TLSv1 and TLSv1.1, which today's refuse to speak.
        List<String> listed = values.list(PROTOCOLS);
        if (!listed.isEmpty()) {
            List<String> usable = listed.stream().filter(name -> !name.matches("TLSv1(\\.1)?")).toList();
            if (usable.isEmpty() || !VERSIONS.containsAll(usable)) {
                throw values.invalid(PROTOCOLS, String.join(", ", VERSIONS));
            }
            return usable;
        }
        String newest = values.choice(PROTOCOL, List.of("TLS", "TLSv1.3", "TLSv1.2")).orElse("TLS");
        return newest.equals("TLSv1.2") ? List.of(newest) : VERSIONS;
    }

    private static SslContext build(SslContextBuilder builder) {
        try {
            return builder.sslProvider(SslProvider.JDK).build();
        } catch (SSLException e) {
            throw new IllegalArgumentException("Cannot set up TLS from the ssl.* keys: " + e.getMessage(), e);
        }
    }
}
