package org.apache.zookeeper.server.auth;

import java.security.Principal;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.security.auth.x500.X500Principal;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.ServerCnxn;
import org.jspecify.annotations.NullMarked;

/** The {@code x509} ACL scheme, whose ids are certificate subjects. Configurations of 3.9 name it by this class. */
@NullMarked
public final class X509AuthenticationProvider implements AuthenticationProvider {
    private static final String SCHEME = "x509";
    private static final String SUPER_USER = "zookeeper.X509AuthenticationProvider.superUser";

    public X509AuthenticationProvider() {}

    /** What a finished handshake has proved about its client: nothing, if it showed no certificate. */
    public static List<Id> identities(SSLSession session) {
        try {
            Principal subject = session.getPeerPrincipal();
            Id id = new Id(SCHEME, subject.getName());
            return id.getId().equals(System.getProperty(SUPER_USER)) ? List.of(new Id("super", id.getId()), id)
                    : List.of(id);
        } catch (SSLPeerUnverifiedException anonymous) {
            return List.of();
        }
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    /** Only the handshake gives an identity, so the data of an auth request counts for nothing. */
    @Override
    public Code handleAuthentication(ServerCnxn connection, byte[] authData) {
        return connection.getAuthInfo().stream().anyMatch(id -> id.getScheme().equals(SCHEME)) ? Code.OK
                : Code.AUTHFAILED;
    }

    @Override
    public boolean matches(String id, String aclExpr) {
        return id.equals(aclExpr);
    }

    @Override
    public boolean isAuthenticated() {
        return true;
    }

    @Override
    public boolean isValid(String id) {
        try {
            var _ = new X500Principal(id);
            return true;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
