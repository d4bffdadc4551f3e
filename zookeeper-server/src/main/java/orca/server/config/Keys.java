package orca.server.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.zookeeper.server.auth.AuthenticationProvider;

/** Sorts keys into those that work, those that stop the start, and those that are ignored with a warning. */
final class Keys {
    /** A key of zoo.cfg can also be given as a system property with this prefix, unless it is only for the file. */
    static final String PROPERTY_PREFIX = "zookeeper.";

    /** Numbers that upstream takes only from the file, with the least that each may be. */
    private static final Map<String, Integer> FILE_NUMBERS = Map.of(
            "tickTime", 1, "initLimit", 1, "syncLimit", 1, "maxClientCnxns", 0,
            "minSessionTimeout", -1, "maxSessionTimeout", -1,
            "autopurge.snapRetainCount", 0, "autopurge.purgeInterval", -1, "quorum.cnxn.threads.size", 0);
    private static final Set<String> FILE_FLAGS = Set.of("quorumListenOnAllIPs", "syncEnabled",
            "quorum.auth.enableSasl", "quorum.auth.serverRequireSasl", "quorum.auth.learnerRequireSasl");
    private static final Set<String> FILE_TEXTS = Set.of("dataDir", "dataLogDir", "clientPort", "clientPortAddress",
            "peerType", "quorum.auth.learner.saslLoginContext", "quorum.auth.server.saslLoginContext",
            "quorum.auth.kerberos.servicePrincipal");

    private static final Set<String> NUMBERS = Set.of("snapCount", "preAllocSize", "globalOutstandingLimit",
            "cnxTimeout", "ipReachableTimeout", "fsync.warningthresholdms", "eventLoops");
    private static final Set<String> FLAGS = Set.of("tcpKeepAlive", "observer.syncEnabled", "allowSaslFailedClients",
            "kerberos.removeHostFromPrincipal", "kerberos.removeRealmFromPrincipal", "requireKerberosConfig",
            "extendedTypesEnabled", "standaloneEnabled");
    private static final Set<String> TEXTS = Set.of("4lw.commands.whitelist", "superUser", "kinit",
            "DigestAuthenticationProvider.superDigest", "SASLAuthenticationProvider.superPassword",
            "X509AuthenticationProvider.superUser", "sasl.serverconfig", "security.auth_to_local",
            "serverCnxnFactory", "jmx.log4j.disable", "dynamicConfigFile");

    /** Upstream acts on one spelling of these, and takes any other value for the default. */
    private record Switch(String key, String word, String otherwise, String effect) {}

    private static final List<Switch> SWITCHES = List.of(
            new Switch("forceSync", "no", "yes", "this server still syncs every write to disk"),
            new Switch("leaderServes", "no", "yes", "the leader still serves clients"),
            new Switch("skipACL", "yes", "no", "ACLs are still checked"));

    /** Security and membership features of later releases, each with the value that asks for nothing. */
    private static final Map<String, String> UNSUPPORTED_UNLESS = Map.ofEntries(
            Map.entry("sslQuorum", "false"),
            Map.entry("portUnification", "false"),
            Map.entry("client.portUnification", "false"),
            Map.entry("client.certReload", "false"),
            Map.entry("ssl.crl", "false"),
            Map.entry("ssl.ocsp", "false"),
            Map.entry("ssl.clientHostnameVerification", "false"),
            Map.entry("ssl.authProvider", "x509"),
            Map.entry("fips-mode", "false"),
            Map.entry("enforce.auth.enabled", "false"),
            Map.entry("sessionRequireClientSASLAuth", "false"),
            Map.entry("kerberos.canonicalizeHostNames", "false"),
            Map.entry("DigestAuthenticationProvider.enabled", "true"),
            Map.entry("DigestAuthenticationProvider.digestAlg", "SHA1"),
            Map.entry("audit.enable", "false"),
            Map.entry("enforceQuota", "false"),
            Map.entry("reconfigEnabled", "false"),
            Map.entry("multiAddress.enabled", "false"),
            Map.entry("electionAlg", "3"));
    private static final Pattern UNSUPPORTED = Pattern.compile("oraclePath|observerMasterPort|ensembleAuthName"
            + "|letAnySaslUserDoX|superUser\\..*|ssl\\.context\\..*|metricsProvider\\.(httpsPort|ssl\\..*)",
            Pattern.CASE_INSENSITIVE);
    /** Ignoring a misspelling of one of these would leave a server open, alone, or in another mode. */
    private static final Pattern VITAL = Pattern.compile("(orca|ssl|quorum\\.auth|server|group|weight)\\..*"
            + "|(server|group|weight)[-_ ]?[0-9]+|secureClientPort.*|dynamicConfigFile|dataLogDir|clientPortAddress",
            Pattern.CASE_INSENSITIVE);
    /** These matter only together with a key that stops the start, or only to a client. */
    private static final Pattern IDLE = Pattern.compile("ssl\\.(quorum\\..*|hostnameVerification|sslProvider"
            + "|allowReverseDnsLookup|handshakeDetectionTimeoutMillis)");

    private Keys() {}

    /** Whether upstream's parser or {@link Membership} takes this key, and so no system property stands for it. */
    static boolean isOnlyForFile(String key) {
        return FILE_NUMBERS.containsKey(key) || FILE_FLAGS.contains(key) || FILE_TEXTS.contains(key)
                || Membership.isKey(key);
    }

    /** Whether the key is left to {@link orca.cad.Settings}, which lists the right ones if it is misspelt. */
    static boolean isOrcas(String key) {
        return key.toLowerCase(Locale.ROOT).startsWith("orca.");
    }

    /** Checks the values of the file and the system properties together. */
    static void checkValues(Values values, Consumer<String> warnings) {
        FILE_NUMBERS.forEach((key, least) -> values.number(key, least, Integer.MAX_VALUE));
        NUMBERS.forEach(key -> values.number(key, 0, Integer.MAX_VALUE));
        Stream.concat(FILE_FLAGS.stream(), FLAGS.stream()).forEach(key -> values.flag(key, false));
        var _ = values.choice("peerType", Member.TYPES);
        for (Switch each : SWITCHES) {
            values.text(each.key()).filter(value -> !value.equals(each.word()) && !value.equals(each.otherwise()))
                    .ifPresent(value -> warnings.accept(each.key() + "=" + value + " counts as " + each.otherwise()
                            + ": " + each.effect() + ". Only " + each.key() + "=" + each.word() + " changes that"));
        }
        values.map().forEach(Keys::refuseIfUnsupported);
    }

    /** Warns of each key of the file that does nothing. */
    static void checkNames(Map<String, String> file, Consumer<String> warnings) {
        file.forEach((key, value) -> {
            // As a system property it gets only upstream's warning, which programs that embed a server rely on.
            if (key.startsWith("authProvider.") && !isAuthenticationProvider(value)) {
                throw new Values(file).invalid(key, "the name of an AuthenticationProvider class on the class path");
            }
            if (isKnown(key) || (key.equals("admin.enableServer") && value.equalsIgnoreCase("false"))) {
                return;
            }
            String bare = key.startsWith(PROPERTY_PREFIX) ? key.substring(PROPERTY_PREFIX.length()) : key;
            refuseIfUnsupported(bare, value);
            String hint = Optional.of(bare).filter(Keys::isKnown)
                    .or(() -> known().filter(bare::equalsIgnoreCase).findFirst())
                    .map(meant -> "; did you mean " + meant + "?").orElse("");
            if (VITAL.matcher(bare).matches() && !IDLE.matcher(bare).matches()) {
                throw new IllegalArgumentException("Unknown key " + key + (hint.isEmpty()
                        ? "; ORCA does not ignore a security or membership key" : hint));
            }
            warnings.accept("Ignoring the key " + key + ", which ORCA does not use" + hint);
        });
    }

    private static void refuseIfUnsupported(String key, String value) {
        Optional<String> harmless = UNSUPPORTED_UNLESS.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(key)).map(Map.Entry::getValue).findFirst();
        if (UNSUPPORTED.matcher(key).matches() || harmless.filter(word -> !word.equalsIgnoreCase(value)).isPresent()) {
            String shown = key.toLowerCase(Locale.ROOT).contains("password") ? key : key + "=" + value;
            throw new IllegalArgumentException("ORCA does not implement " + shown + ", and does not start as if it did;"
                    + " remove it" + harmless.map(word -> " or set it to " + word).orElse(""));
        }
    }

    private static boolean isKnown(String key) {
        return Membership.isKey(key) || isOrcas(key) || key.startsWith("authProvider.")
                || known().anyMatch(key::equals);
    }

    private static Stream<String> known() {
        return Stream.of(FILE_NUMBERS.keySet(), FILE_FLAGS, FILE_TEXTS, NUMBERS, FLAGS, TEXTS,
                SWITCHES.stream().map(Switch::key).toList(), UNSUPPORTED_UNLESS.keySet(), TlsSettings.KEYS,
                MetricsSettings.KEYS).flatMap(keys -> keys.stream());
    }

    private static boolean isAuthenticationProvider(String className) {
        try {
            return AuthenticationProvider.class.isAssignableFrom(Class.forName(className));
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }
}
