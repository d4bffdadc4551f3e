package org.apache.zookeeper.server.auth;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.Socket;
import java.security.Provider;
import java.security.Security;
import java.util.Map;
import java.util.Set;
import javax.security.auth.login.Configuration;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.server.quorum.auth.QuorumAuth;
import org.apache.zookeeper.server.quorum.auth.SaslQuorumAuthServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SaslRetriesTest {
    /** The JDK's own mechanisms end sooner, so this one stands in: it answers every token, and never completes. */
    private static final class Endless extends Provider {
        private static final long serialVersionUID = 1L;

        Endless() {
            super("Endless", "1", "A SASL exchange without end");
            SaslServer server = stub(SaslServer.class, Map.of("isComplete", false, "evaluateResponse", new byte[1]));
            putService(new Service(this, "SaslServerFactory", "DIGEST-MD5", "unused", null, null) {
                @Override
                public Object newInstance(Object parameter) {
                    return stub(SaslServerFactory.class, Map.of("createSaslServer", server));
                }
            });
        }
    }

    @AfterEach
    void restore() {
        Security.removeProvider("Endless");
        Configuration.setConfiguration(null);
    }

    @Test
    void peerThatRunsOutOfTriesIsRefused() throws IOException {
        Security.insertProviderAt(new Endless(), 1);
        Configuration.setConfiguration(SaslCallbacksTest.DIGEST);
        var server = new SaslQuorumAuthServer(true, "QuorumServer", Set.of());
        var tokens = new ByteArrayOutputStream();
        for (int i = 0; i < 20; i++) {
            BinaryOutputArchive.getArchive(tokens)
                    .writeRecord(QuorumAuth.createPacket(QuorumAuth.Status.IN_PROGRESS, new byte[1]), "");
        }

        try (Socket peer = new Socket() {
            @Override
            public OutputStream getOutputStream() {
                return OutputStream.nullOutputStream();
            }
        }) {
            assertThatThrownBy(() -> server.authenticate(peer,
                    new DataInputStream(new ByteArrayInputStream(tokens.toByteArray()))))
                    .isInstanceOf(SaslException.class).hasMessageContaining("did not complete");
        }
    }

    private static <T> T stub(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
                (proxy, method, arguments) -> answers.get(method.getName())));
    }
}
