package orca.server.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Supplier;
import orca.cad.Mode;
import orca.cad.Settings;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.auth.X509AuthenticationProvider;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig.ConfigException;

/**
 * What zoo.cfg and the {@code zookeeper.*} system properties say, checked. The file wins where both set a key.
 *
 * @param secretPasswords whether a classic epoch that this server leads gives up on stock ZooKeeper's passwords
 * @param clientAddress the plaintext port; absent for a server that speaks only TLS, or that has no file
 * @param upstreamKeys the same configuration in the form that 3.4's parser takes
 * @param warnings for the server to log, once
 */
public record Configuration(Settings settings, boolean secretPasswords, Membership membership,
        Optional<Address> clientAddress, Optional<TlsSettings> tls, Optional<MetricsSettings> metrics,
        int eventLoops, Map<String, String> upstreamKeys, List<String> warnings) {

    /** As upstream has it: a system property with no prefix, and no key of the file. */
    public static final String READ_ONLY_PROPERTY = "readonlymode.enabled";

    private static final String SECRET_PASSWORDS = "orca.secretPasswords";
    private static final String CLIENT_PORT = "clientPort";
    private static final String CLIENT_HOST = "clientPortAddress";
    private static final int DEFAULT_MAX_SESSION_TICKS = 20;
    private static final int MAX_EVENT_LOOPS = 256;
    private static final int MAX_DEFAULT_EVENT_LOOPS = 9;

    public static Configuration read(String file) throws ConfigException {
        return checked(() -> read(Path.of(file), System.getProperties()));
    }

    /** For keys that a program has put together. */
    public static Configuration of(Properties keys) throws ConfigException {
        Map<String, String> file = new TreeMap<>();
        keys.forEach((key, value) -> file.put(key.toString().strip(), value.toString().strip()));
        return checked(() -> of(file, System.getProperties(), new ArrayList<>()));
    }

    /**
     * For a server that is given its port and directory some other way.
     *
     * @throws IllegalArgumentException naming the key that is wrong, and what is allowed
     */
    public static Configuration withoutFile() {
        List<String> warnings = new ArrayList<>();
        Values values = merge(Map.of(), System.getProperties(), warnings);
        if (values.text("secureClientPort").isPresent() || values.text("dynamicConfigFile").isPresent()) {
            throw new IllegalArgumentException("secureClientPort and dynamicConfigFile need a configuration file");
        }
        return new Configuration(settings(values, System.getProperties()), values.flag(SECRET_PASSWORDS, false),
                Membership.none(), Optional.empty(), Optional.empty(), MetricsSettings.read(values), eventLoops(values),
                Map.of(), warnings);
    }

    public boolean speaksOnlyTls() {
        return tls.isPresent() && clientAddress.isEmpty();
    }

    public Properties upstreamProperties() {
        Properties properties = new Properties();
        properties.putAll(upstreamKeys);
        return properties;
    }

    static Configuration read(Path file, Properties system) {
        List<String> warnings = new ArrayList<>();
        return of(ConfigFiles.properties(file, warnings::add), system, warnings);
    }

    private static Configuration of(Map<String, String> file, Properties system, List<String> warnings) {
        Keys.checkNames(file, warnings::add);
        Values values = merge(file, system, warnings);
        Settings settings = settings(values, system);
        Membership membership = Membership.read(values, Directories.read(values).data(), warnings::add);
        Optional<TlsSettings> tls = TlsSettings.read(values);
        Optional<Address> client = clientAddress(values, membership);
        Address first = client.or(() -> tls.map(TlsSettings::address)).orElseThrow(() ->
                new IllegalArgumentException("Neither clientPort nor secureClientPort is set, and this server's line"
                        + " does not end in ;clientPort"));
        if (client.isPresent() && tls.filter(secure -> secure.address().equals(client.get())).isPresent()) {
            throw values.invalid("secureClientPort", "another port than the plaintext one");
        }

        // Upstream turns every key that it does not know into a system property, where no password should be.
        Map<String, String> upstream = new TreeMap<>(file);
        upstream.keySet().removeIf(key -> key.matches("(server\\.|group|weight|ssl\\.|metricsProvider\\.).*")
                || key.matches("secureClientPort.*|dynamicConfigFile|standaloneEnabled"));
        upstream.put(CLIENT_HOST, first.host());
        upstream.put(CLIENT_PORT, Integer.toString(first.port()));
        membership.upstreamKeys().forEach(upstream::putIfAbsent);
        tls.ifPresent(_ -> upstream.putIfAbsent("authProvider.x509", X509AuthenticationProvider.class.getName()));
        completeSessionTimeouts(values, upstream);
        return new Configuration(settings, values.flag(SECRET_PASSWORDS, false), membership, client, tls,
                MetricsSettings.read(values), eventLoops(values), upstream, warnings);
    }

    private static Values merge(Map<String, String> file, Properties system, List<String> warnings) {
        Map<String, String> merged = new TreeMap<>();
        for (String name : system.stringPropertyNames()) {
            if (name.startsWith(Keys.PROPERTY_PREFIX)) {
                merged.put(name.substring(Keys.PROPERTY_PREFIX.length()), system.getProperty(name).strip());
            }
        }
        merged.keySet().removeIf(Keys::isOnlyForFile);
        merged.putAll(file);
        Values values = new Values(merged);
        Keys.checkValues(values, warnings::add);
        return values;
    }

    private static Settings settings(Values values, Properties system) {
        Map<String, String> own = new TreeMap<>(values.map());
        own.keySet().removeIf(key -> !Keys.isOrcas(key) && !key.equals(Settings.FORCE_SYNC));
        own.remove(SECRET_PASSWORDS);
        Settings settings = Settings.parse(own);
        if (settings.mode() != Mode.CLASSIC && !values.flag(SECRET_PASSWORDS, true)) {
            throw values.invalid(SECRET_PASSWORDS, "true, unless orca.mode is classic");
        }
        if (Boolean.parseBoolean(system.getProperty(READ_ONLY_PROPERTY)) && settings.mode().ordersReads()) {
            throw new IllegalArgumentException(READ_ONLY_PROPERTY + "=true would break the promise of orca.mode="
                    + settings.mode().key() + "; it is allowed only with classic and weak");
        }
        return settings;
    }

    /** With few cores, handing work from loop to loop costs more than it gains. */
    private static int eventLoops(Values values) {
        int cores = Runtime.getRuntime().availableProcessors();
        return values.number("eventLoops", 1, MAX_EVENT_LOOPS)
                .orElse(cores < 4 ? 1 : Math.min(1 + cores / 2, MAX_DEFAULT_EVENT_LOOPS));
    }

    private static Optional<Address> clientAddress(Values values, Membership membership) {
        Optional<Address> keyed = Address.of(values, CLIENT_HOST, CLIENT_PORT);
        Optional<Address> listed = membership.own().flatMap(Member::client);
        if (listed.isEmpty()) {
            return keyed;
        }
        Address line = listed.get();
        Address wanted = new Address(Address.host(values, CLIENT_HOST).orElse(line.host()),
                keyed.orElse(line).port());
        if (wanted.port() != line.port()) {
            throw values.invalid(CLIENT_PORT, "the port of this server's own line, " + line.port());
        }
        if (!wanted.equals(line) && !wanted.isWildcard() && !line.isWildcard()) {
            throw values.invalid(CLIENT_HOST, "the client address of this server's own line, " + line.host());
        }
        return Optional.of(wanted.isWildcard() ? line : wanted);
    }

    /** 3.4 compares a minimum with an unset maximum, and refuses it. */
    private static void completeSessionTimeouts(Values values, Map<String, String> upstream) {
        int least = values.number("minSessionTimeout", -1, Integer.MAX_VALUE).orElse(-1);
        if (least > 0) {
            long tick = values.number("tickTime", 1, Integer.MAX_VALUE).orElse(ZooKeeperServer.DEFAULT_TICK_TIME);
            int most = values.number("maxSessionTimeout", -1, Integer.MAX_VALUE).filter(millis -> millis != -1)
                    .orElse((int) Math.min(DEFAULT_MAX_SESSION_TICKS * tick, Integer.MAX_VALUE));
            if (least > most) {
                throw values.invalid("minSessionTimeout", "at most maxSessionTimeout, which is " + most);
            }
            upstream.put("maxSessionTimeout", Integer.toString(most));
        }
    }

    private static Configuration checked(Supplier<Configuration> reading) throws ConfigException {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(e.getMessage());
        }
    }
}
