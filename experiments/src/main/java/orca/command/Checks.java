package orca.command;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import orca.cad.Settings;
import orca.compare.Contender;
import org.apache.zookeeper.client.ConnectStringParser;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Checks of options that several commands have. Each fails before anything is started. */
final class Checks {
    /** Each is a JVM on this machine, so a larger number is far more likely a slip than a wish. */
    static final int MAX_SERVERS = 15;

    private Checks() {}

    static int inRange(CommandSpec command, String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new ParameterException(command.commandLine(),
                    option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    /** The servers of a connect string. */
    static List<InetSocketAddress> addresses(CommandSpec command, String hosts) {
        try {
            List<InetSocketAddress> addresses = new ConnectStringParser(hosts).getServerAddresses();
            if (addresses.isEmpty() || addresses.stream().anyMatch(address -> address.getHostString().isEmpty())) {
                throw new IllegalArgumentException("a host is missing");
            }
            return addresses;
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(),
                    "'" + hosts + "' is not host[:port][,host[:port]...]: " + e.getMessage(), e);
        }
    }

    /** Returns the values of {@code --set} if a server would accept them. */
    static Map<String, String> orcaSettings(CommandSpec command, Map<String, String> settings) {
        try {
            for (String key : settings.keySet()) {
                if (key.equals(Contender.MODE_KEY) || !key.startsWith("orca.")) {
                    throw new IllegalArgumentException("it takes orca.* keys other than orca.mode, not " + key);
                }
            }
            Settings.parse(settings);
            return settings;
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), "--set: " + e.getMessage(), e);
        }
    }
}
