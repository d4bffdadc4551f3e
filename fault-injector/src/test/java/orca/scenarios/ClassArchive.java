package orca.scenarios;

import java.nio.file.Files;
import java.nio.file.Path;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;

/**
 * Writes the archive of classes that the integration tests' servers map. Those live for seconds, and would spend much
 * of their CPU time on loading the same classes.
 */
public final class ClassArchive {
    private ClassArchive() {}

    /** Takes the classes from a server that has followed, led, and served a client. The argument is the file. */
    public static void main(String[] arguments) throws Exception {
        Path archive = Path.of(arguments[0]);
        Files.deleteIfExists(archive);
        try (Ensemble ensemble = Ensemble.builder().config("orca.mode", "orca").build()) {
            ensemble.servers().forEach(Server::recordClasses);
            ensemble.startAll();
            ensemble.awaitServing();
            ensemble.awaitLeader().kill();
            Server leader = ensemble.awaitLeader();
            try (Client client = Client.connect(leader)) {
                client.read(client.add("/node", "value"));
            }
            leader.archiveClasses(archive);
        }
    }
}
