package orca.scenarios.operations;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import orca.faults.ensemble.Commands;

/** Self-signed keys, each with the subject {@code CN=name,O=Test}, in the kinds of file that a server reads. */
record Certificates(Path directory) {
    static final String PASSWORD = "test-password";

    Path keyStore(String name) {
        Path file = directory.resolve(name + ".p12");
        if (!Files.exists(file)) {
            Commands.run(Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-genkeypair",
                    "-J-XX:TieredStopAtLevel=1", "-keyalg", "EC", "-alias", name, "-dname", "CN=" + name + ",O=Test",
                    "-ext", "san=ip:127.0.0.1,dns:localhost", "-storepass", PASSWORD, "-keystore", file.toString());
        }
        return file;
    }

    Path trustStore(String... names) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        for (String name : names) {
            trusted.setCertificateEntry(name, load(name).getCertificate(name));
        }
        Path file = directory.resolve(String.join("-", names) + ".jks");
        try (OutputStream out = Files.newOutputStream(file)) {
            trusted.store(out, PASSWORD.toCharArray());
        }
        return file;
    }

    /** The key, unencrypted, and its certificate. */
    Path pem(String name) throws IOException, GeneralSecurityException {
        KeyStore store = load(name);
        return Files.writeString(directory.resolve(name + ".pem"),
                block("PRIVATE KEY", store.getKey(name, PASSWORD.toCharArray()).getEncoded())
                        + block("CERTIFICATE", store.getCertificate(name).getEncoded()));
    }

    private KeyStore load(String name) throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(keyStore(name).toFile(), PASSWORD.toCharArray());
    }

    private static String block(String kind, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(content));
    }
}
