package org.apache.zookeeper.server.auth;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import javax.security.sasl.AuthorizeCallback;
import org.apache.zookeeper.server.quorum.auth.SaslQuorumServerCallbackHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SaslCallbacksTest {
    static final Configuration DIGEST = jaas(DigestLoginModule.class.getName(), Map.of("user_alice", "secret"));
    private static final Configuration KERBEROS = jaas("com.sun.security.auth.module.Krb5LoginModule", Map.of());

    @Test
    void unknownUserIsNotGivenThePasswordOfTheOneBefore() throws Exception {
        for (CallbackHandler handler : List.of(new SaslServerCallbackHandler(DIGEST), forQuorum(DIGEST))) {
            assertThat(password(handler, "alice")).containsExactly("secret".toCharArray());
            assertThat(password(handler, "nobody")).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({"zk/zk1@EXAMPLE.COM, true", "zk/other@EXAMPLE.COM, false", "eve@EXAMPLE.COM, false", "eve, false"})
    void kerberosPeerMustNameAHostOfTheEnsemble(String principal, boolean admitted) throws Exception {
        assertThat(authorize(forQuorum(KERBEROS), principal, principal).isAuthorized()).isEqualTo(admitted);
    }

    @Test
    void digestPeerNeedsNoHostButMustActAsItself() throws Exception {
        assertThat(authorize(forQuorum(DIGEST), "alice", "alice").isAuthorized()).isTrue();
        assertThat(authorize(forQuorum(DIGEST), "alice", "bob").isAuthorized()).isFalse();
    }

    @Test
    void clientOfAnotherRealmKeepsItsOwnIdentity() throws Exception {
        assertThat(authorize(new SaslServerCallbackHandler(KERBEROS), "eve@OTHER.EXAMPLE", "super").getAuthorizedID())
                .isEqualTo("eve@OTHER.EXAMPLE");
    }

    private static CallbackHandler forQuorum(Configuration jaas) throws IOException {
        return new SaslQuorumServerCallbackHandler(jaas, "QuorumServer", Set.of("zk1"));
    }

    private static char[] password(CallbackHandler handler, String user) throws Exception {
        PasswordCallback password = new PasswordCallback("password", false);
        handler.handle(new Callback[] {new NameCallback("name", user), password});
        return password.getPassword();
    }

    private static AuthorizeCallback authorize(CallbackHandler handler, String proved, String asked) throws Exception {
        AuthorizeCallback callback = new AuthorizeCallback(proved, asked);
        handler.handle(new Callback[] {callback});
        return callback;
    }

    private static Configuration jaas(String module, Map<String, String> options) {
        return new Configuration() {
            @Override
            public AppConfigurationEntry[] getAppConfigurationEntry(String section) {
                return new AppConfigurationEntry[] {
                    new AppConfigurationEntry(module, LoginModuleControlFlag.REQUIRED, options)};
            }
        };
    }
}
