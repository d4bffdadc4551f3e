package orca.server.config;

import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A key store or a trust store, as its {@code ssl.*} keys describe it. */
final class KeyFile {
    private static final String PEM = "PEM";

    private final String locationKey;
    private final File file;
    private final String password;
    private final String type;

    KeyFile(Values values, String prefix) {
        locationKey = prefix + ".location";
        file = new File(values.text(locationKey)
                .orElseThrow(() -> new IllegalArgumentException("secureClientPort needs " + prefix + ".location")));
        if (!file.isFile() || !file.canRead()) {
            throw values.invalid(locationKey, "a file that this user can read");
        }
        password = values.text(prefix + ".passwordPath")
                .map(path -> ConfigFiles.text(Path.of(path)).lines().findFirst().orElse(""))
                .or(() -> values.text(prefix + ".password")).orElse("");
        // The JDK's PKCS12 reader also opens JKS.
        type = values.choice(prefix + ".type", List.of("JKS", "PKCS12", PEM))
                .orElse(file.getName().toLowerCase(Locale.ROOT).endsWith(".pem") ? PEM : "PKCS12");
    }

    /** Starts a context that presents this store's key and certificate. */
    SslContextBuilder identity(boolean server) {
        try {
            if (type.equals(PEM)) {
                return server ? SslContextBuilder.forServer(file, file, pemPassword())
                        : SslContextBuilder.forClient().keyManager(file, file, pemPassword());
            }
            KeyStore store = load();
            boolean hasKey = false;
            for (String alias : Collections.list(store.aliases())) {
                hasKey |= store.isKeyEntry(alias);
            }
            if (!hasKey) {
                throw new IOException("it holds no private key");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
            keys.init(store, password.toCharArray());
            // PKIX opens a key only at the first handshake. This one opens them all now.
            KeyManagerFactory.getInstance("SunX509").init(store, password.toCharArray());
            return server ? SslContextBuilder.forServer(keys) : SslContextBuilder.forClient().keyManager(keys);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(e);
        }
    }

    /** Has a context trust this store's certificates, and no others. */
    void trustedBy(SslContextBuilder context) {
        try {
            if (type.equals(PEM)) {
                context.trustManager(file);
                return;
            }
            KeyStore store = load();
            if (store.size() == 0) {
                throw new IOException("it holds no certificate");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            context.trustManager(trust);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(e);
        }
    }

    private @Nullable String pemPassword() {
        return password.isEmpty() ? null : password;
    }

    private KeyStore load() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type);
        try (InputStream in = Files.newInputStream(file.toPath())) {
            store.load(in, password.isEmpty() ? null : password.toCharArray());
        }
        return store;
    }

    private IllegalArgumentException unusable(Exception cause) {
        return new IllegalArgumentException("Cannot use " + locationKey + "=" + file + " as " + type + ": "
                + cause.getMessage(), cause);
    }
}
