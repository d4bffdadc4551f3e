package orca.scenarios.operations;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.admin.kadmin.local.LocalKadmin;
import org.apache.kerby.kerberos.kerb.admin.kadmin.local.LocalKadminImpl;
import org.apache.kerby.kerberos.kerb.server.KdcServer;

/** A Kerberos realm on loopback, whose users look up no name. */
final class Kdc implements AutoCloseable {
    static final String REALM = "ORCA.TEST";

    final Path configuration;
    private final KdcServer server = new KdcServer();
    private final LocalKadmin admin;

    Kdc(Path directory, int port) throws IOException, KrbException {
        configuration = Files.writeString(directory.resolve("krb5.conf"), """
                [libdefaults]
                default_realm = %1$s
                udp_preference_limit = 1
                dns_lookup_kdc = false
                dns_lookup_realm = false
                dns_canonicalize_hostname = false
                [realms]
                %1$s = {
                  kdc = 127.0.0.1:%2$d
                }
                """.formatted(REALM, port));
        server.setKdcRealm(REALM);
        server.setKdcHost("127.0.0.1");
        server.setKdcTcpPort(port);
        server.setAllowUdp(false);
        server.init();
        admin = new LocalKadminImpl(server.getKdcSetting(), server.getIdentityService());
        admin.createBuiltinPrincipals();
        server.start();
    }

    /** Adds a principal, and returns JAAS sections that log in as it. */
    String enrol(String name, String... sections) throws KrbException {
        String principal = name + "@" + REALM;
        Path keytab = configuration.resolveSibling(sections[0] + ".keytab");
        admin.addPrincipal(principal);
        admin.exportKeytab(keytab.toFile(), principal);
        return Stream.of(sections).map(section -> """
                %s {
                  com.sun.security.auth.module.Krb5LoginModule required principal="%s" keyTab="%s"
                  useKeyTab=true storeKey=true doNotPrompt=true refreshKrb5Config=true;
                };
                """.formatted(section, principal, keytab)).collect(Collectors.joining());
    }

    @Override
    public void close() throws KrbException {
        server.stop();
    }
}
