package orca.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Properties;
import orca.client.Consistency;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import site.ycsb.DBException;

class BindingSettingsTest {
    private final Properties properties = new Properties();

    @Test
    void defaultsAreThoseOfYcsbsOwnBinding() throws DBException {
        BindingSettings settings = BindingSettings.forNextThread(properties);

        assertThat(settings.servers()).isEqualTo("127.0.0.1:2181");
        assertThat(settings.chroot()).isEmpty();
        assertThat(settings.sessionTimeoutMillis()).isEqualTo(30_000);
        assertThat(settings.watch()).isFalse();
        assertThat(settings.fieldNames()).hasSize(10).startsWith("field0").endsWith("field9");
    }

    @Test
    void unpinnedThreadMayUseEveryServer() throws DBException {
        properties.setProperty(ZooKeeperBinding.CONNECT_STRING, "a:1,b:2/x/y");

        BindingSettings settings = BindingSettings.forNextThread(properties);

        assertThat(settings.servers()).isEqualTo("a:1,b:2");
        assertThat(settings.chroot()).isEqualTo("/x/y");
    }

    @Test
    void pinnedThreadsTakeTheServersInTurn() throws DBException {
        properties.setProperty(ZooKeeperBinding.CONNECT_STRING, "a:1, b:2,[::1]:3,/x");
        properties.setProperty(ZooKeeperBinding.PIN_THREADS, " TRUE ");

        var servers = new ArrayList<String>();
        for (int thread = 0; thread < 4; thread++) {
            servers.add(BindingSettings.forNextThread(properties).servers());
        }

        assertThat(servers).containsExactly("a:1", "b:2", "[::1]:3", "a:1");
    }

    @Test
    void eitherOrcaPropertyChoosesOrcaClientWhichHasNoWatches() throws DBException {
        assertThat(BindingSettings.forNextThread(properties).consistency()).isNull();
        properties.setProperty(ZooKeeperBinding.DURABLE, "true");
        assertThat(BindingSettings.forNextThread(properties).consistency()).isEqualTo(Consistency.ENSEMBLE);
        properties.setProperty(ZooKeeperBinding.CONSISTENCY, " Causal ");
        assertThat(BindingSettings.forNextThread(properties).consistency()).isEqualTo(Consistency.CAUSAL);

        properties.setProperty(ZooKeeperBinding.WATCH_FLAG, "true");
        assertThatThrownBy(() -> BindingSettings.forNextThread(properties)).hasMessageContaining("no watches");
    }

    @ParameterizedTest
    @CsvSource({
        "zookeeper.connectString, a:port",
        "zookeeper.connectString, a:1/x/",
        "zookeeper.connectString, /x",
        "zookeeper.sessionTimeout, 30s",
        "zookeeper.sessionTimeout, 0",
        "zookeeper.sessionTimeout, 99999999999",
        "zookeeper.watchFlag, yes",
        "zookeeper.pinThreads, 1",
        "orca.consistency, strongest",
        "orca.consistency, bounded",
        "orca.durable, always",
    })
    void invalidValueIsNamedWithItsKey(String key, String value) {
        properties.setProperty(key, value);

        assertThatThrownBy(() -> BindingSettings.forNextThread(properties))
                .isInstanceOf(DBException.class).hasMessageContainingAll(key, '"' + value + '"', "expected");
    }
}
