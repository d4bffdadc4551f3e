package orca.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.zookeeper.Version;
import org.apache.zookeeper.server.PurgeTxnLog;

/** Does for the scripts in {@code bin/} whatever needs zoo.cfg, so that they read it just as the server does. */
public final class ScriptTool {
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int MIN_SNAPSHOTS = 3;

    private ScriptTool() {}

    public static void main(String[] args) {
        try {
            switch (args[0]) {
                case "version" -> System.out.println("ORCA " + ScriptTool.class.getPackage().getImplementationVersion()
                        + ", based on Apache ZooKeeper, version " + Version.getVersion());
                case "data-dir" -> System.out.println(directories(args[1]).data().toAbsolutePath());
                case "check" -> configuration(args[1]).warnings().forEach(System.err::println);
                case "status" -> status(configuration(args[1]));
                case "purge" -> purge(directories(args[1]), args[2]);
                default -> throw new IllegalStateException("Unknown command " + args[0]);
            }
        } catch (IllegalArgumentException e) {
            System.err.println("Invalid config: " + e.getMessage());
            System.exit(2);
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static Configuration configuration(String file) {
        return Configuration.read(Path.of(file), System.getProperties());
    }

    /** Checks no other key, so that a server can still be stopped after a bad edit. */
    private static Directories directories(String file) {
        return Directories.read(new Values(ConfigFiles.properties(Path.of(file), warning -> { })));
    }

    private static void purge(Directories directories, String count) throws IOException {
        int kept = Values.parse(count).filter(number -> number >= MIN_SNAPSHOTS && number <= Integer.MAX_VALUE)
                .orElseThrow(() -> new IOException("Cannot keep " + count + " snapshots; allowed: a whole number from "
                        + MIN_SNAPSHOTS)).intValue();
        for (Path directory : List.of(directories.data(), directories.log())) {
            if (!directory.toFile().isDirectory()) {
                throw new IOException(directory + " is not a directory");
            }
        }
        PurgeTxnLog.purge(directories.log().toFile(), directories.data().toFile(), kept);
    }

    private static void status(Configuration configuration) throws IOException {
        Optional<TlsSettings> tls = configuration.tls().filter(_ -> configuration.speaksOnlyTls());
        Address address = tls.map(TlsSettings::address).or(configuration::clientAddress).orElseThrow();
        String reply;
        try (Socket socket = tls.isPresent() ? tls.get().ownSockets().createSocket() : new Socket()) {
            socket.connect(address.isWildcard()
                    ? new InetSocketAddress(InetAddress.getLoopbackAddress(), address.port())
                    : new InetSocketAddress(address.host(), address.port()), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new IOException("No answer from " + address + " (" + e.getMessage()
                    + "). The server is probably not running.", e);
        }
        System.out.println(reply.lines().filter(line -> line.startsWith("Mode: ")).findFirst().orElseThrow(() ->
                new IOException("The server at " + address + " is running, but not serving. It may lack a quorum.")));
    }
}
