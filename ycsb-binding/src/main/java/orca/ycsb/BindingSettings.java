package orca.ycsb;

import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.IntStream;
import orca.client.Consistency;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.common.StringUtils;
import org.jspecify.annotations.Nullable;
import site.ycsb.DBException;
import site.ycsb.workloads.CoreWorkload;

/**
 * What one YCSB thread takes from the run's properties.
 *
 * @param servers the servers that this thread may use, as a connect string without a chroot
 * @param chroot the znode that holds the records, or an empty string for the root
 * @param fieldNames every field of a record
 * @param consistency the level of every read, through {@code orca-client}; null for the stock client
 * @param durable whether every write asks to be durable at once
 */
record BindingSettings(String servers, String chroot, int sessionTimeoutMillis, boolean watch,
        List<String> fieldNames, @Nullable Consistency consistency, boolean durable) {
    /** YCSB tells a database nothing of its thread, but does hand every thread the same properties to count in. */
    private static final String THREADS_PINNED = "orca.ycsb.threadsPinned";

    static BindingSettings forNextThread(Properties properties) throws DBException {
        String connectString = properties.getProperty(ZooKeeperBinding.CONNECT_STRING, "").strip();
        if (connectString.isEmpty()) {
            connectString = "127.0.0.1:2181";
        }
        String chroot = chrootOf(connectString);
        String servers = connectString.split("/", 2)[0];
        if (flag(properties, ZooKeeperBinding.PIN_THREADS)) {
            List<String> all = StringUtils.split(servers, ",");
            servers = all.get(takeThreadNumber(properties) % all.size());
        }
        String prefix = properties.getProperty(CoreWorkload.FIELD_NAME_PREFIX, CoreWorkload.FIELD_NAME_PREFIX_DEFAULT);
        int fieldCount =
                positive(properties, CoreWorkload.FIELD_COUNT_PROPERTY, CoreWorkload.FIELD_COUNT_PROPERTY_DEFAULT);
        boolean watch = flag(properties, ZooKeeperBinding.WATCH_FLAG);
        boolean durable = flag(properties, ZooKeeperBinding.DURABLE);
        Consistency consistency = consistency(properties, durable);
        if (watch && consistency != null) {
            throw invalid(ZooKeeperBinding.WATCH_FLAG, "true", "false, since orca-client sets no watches");
        }
        return new BindingSettings(servers, chroot, positive(properties, ZooKeeperBinding.SESSION_TIMEOUT, "30000"),
                watch, IntStream.range(0, fieldCount).mapToObj(field -> prefix + field).toList(), consistency, durable);
    }

    private static @Nullable Consistency consistency(Properties properties, boolean durable) throws DBException {
        String value = properties.getProperty(ZooKeeperBinding.CONSISTENCY, "");
        if (value.isBlank()) {
            return durable ? Consistency.ENSEMBLE : null;
        }
        try {
            return Consistency.parse(value);
        } catch (IllegalArgumentException e) {
            throw invalid(ZooKeeperBinding.CONSISTENCY, value, "a level (" + e.getMessage() + ")");
        }
    }

    private static String chrootOf(String connectString) throws DBException {
        try {
            var parsed = new ConnectStringParser(connectString);
            if (parsed.getServerAddresses().isEmpty()) {
                throw new IllegalArgumentException("it names no server");
            }
            return parsed.getChrootPath() == null ? "" : parsed.getChrootPath();
        } catch (IllegalArgumentException e) {
            throw invalid(ZooKeeperBinding.CONNECT_STRING, connectString,
                    "host:port[,host:port...][/chroot] (" + e.getMessage() + ")");
        }
    }

    private static int takeThreadNumber(Properties properties) {
        Object pinned = properties.merge(THREADS_PINNED, "1",
                (before, one) -> Integer.toString(Integer.parseInt((String) before) + 1));
        return Integer.parseInt(String.valueOf(pinned)) - 1;
    }

    private static boolean flag(Properties properties, String key) throws DBException {
        String value = properties.getProperty(key, "false");
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(key, value, "true or false");
        };
    }

    private static int positive(Properties properties, String key, String fallback) throws DBException {
        String value = properties.getProperty(key, fallback).strip();
        if (!value.matches("0*[1-9][0-9]{0,8}")) {
            throw invalid(key, value, "a whole number from 1 to 999999999");
        }
        return Integer.parseInt(value);
    }

    private static DBException invalid(String key, String value, String expected) {
        return new DBException(key + " is \"" + value + "\"; expected " + expected);
    }
}
