package orca.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import orca.faults.ensemble.Ensemble;
import orca.ycsb.ZooKeeperBinding;
import org.junit.jupiter.api.Test;
import site.ycsb.ByteIterator;
import site.ycsb.DBException;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;

/** The YCSB binding's own tests have only stock ZooKeeper to talk to. */
class YcsbLevelsIT {

    @Test
    void bindingWorksAtAnOfferedLevelAndStopsAtOneThatIsNot() throws DBException {
        try (var ensemble = Ensemble.builder().voters(1).start()) {
            assertThatThrownBy(() -> connect(ensemble, "linearizable")).isInstanceOf(DBException.class)
                    .hasMessageContainingAll("orca.consistency", "classic mode");

            ZooKeeperBinding binding = connect(ensemble, "read-your-writes");
            try {
                var record = new HashMap<String, ByteIterator>();
                assertThat(binding.insert("", "key", fields(Map.of("field0", "a", "field1", "b"))))
                        .isEqualTo(Status.OK);
                assertThat(binding.update("", "key", fields(Map.of("field1", "c")))).isEqualTo(Status.OK);
                assertThat(binding.update("", "key", fields(Map.of("field1", "d")))).isEqualTo(Status.OK);
                assertThat(binding.read("", "key", null, record)).isEqualTo(Status.OK);
                assertThat(StringByteIterator.getStringMap(record)).isEqualTo(Map.of("field0", "a", "field1", "d"));
                assertThat(binding.delete("", "key")).isEqualTo(Status.OK);
                assertThat(binding.read("", "key", null, record)).isEqualTo(Status.NOT_FOUND);
            } finally {
                binding.cleanup();
            }
        }
    }

    private static Map<String, ByteIterator> fields(Map<String, String> values) {
        return StringByteIterator.getByteIteratorMap(values);
    }

    private static ZooKeeperBinding connect(Ensemble ensemble, String level) throws DBException {
        var properties = new Properties();
        properties.putAll(Map.of(ZooKeeperBinding.CONNECT_STRING, ensemble.connectString() + "/ycsb",
                ZooKeeperBinding.CONSISTENCY, level, ZooKeeperBinding.DURABLE, "true"));
        var binding = new ZooKeeperBinding();
        binding.setProperties(properties);
        binding.init();
        return binding;
    }
}
