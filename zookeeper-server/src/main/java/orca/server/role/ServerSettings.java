package orca.server.role;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import orca.cad.Settings;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;

/** Reads this server's settings from system properties, where upstream puts each key of zoo.cfg it does not know. */
public final class ServerSettings {
    private static final String PREFIX = "zookeeper.";

    private ServerSettings() {}

    /**
     * The settings.
     *
     * @throws IllegalArgumentException naming the key that is wrong, and what is allowed
     */
    public static Settings read() {
        Map<String, String> values = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.toLowerCase(Locale.ROOT).startsWith(PREFIX + "orca.")
                    || name.equals(PREFIX + Settings.FORCE_SYNC)) {
                values.put(name.substring(PREFIX.length()), System.getProperty(name));
            }
        }
        if (Boolean.getBoolean("readonlymode.enabled")) {
            throw new IllegalArgumentException("readonlymode.enabled is not supported; remove it");
        }
        return Settings.parse(values);
    }

    /** Stops the start of a server whose settings are wrong. */
    public static void check() throws QuorumPeerConfig.ConfigException {
        try {
            read();
        } catch (IllegalArgumentException e) {
            throw new QuorumPeerConfig.ConfigException(e.getMessage());
        }
    }
}
