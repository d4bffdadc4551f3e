package orca.reproduce.measure;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import orca.faults.ensemble.ExitHook;
import orca.faults.ensemble.Mntr;
import orca.load.LoadException;
import orca.load.Sessions;
import orca.reproduce.model.Subject;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;

/** An ensemble that the user runs. Only one new subtree of it is touched, and that is deleted again. */
final class RemoteDeployment implements Deployment {
    /** After Ctrl-C a load may go on inserting for a few seconds. */
    private static final Duration DELETE_PATIENCE = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(100);

    private final List<String> servers;
    private final String root = "/orca-reproduce-" + UUID.randomUUID();
    private final Sessions control;
    private final ExitHook cleanUp;

    private RemoteDeployment(List<String> servers) throws InterruptedException {
        this.servers = servers;
        control = Sessions.open(servers, servers.size());
        cleanUp = new ExitHook(this::leave);
    }

    /** Refuses servers that are not the system which their figures would be filed under. */
    static Deployment join(Subject system, List<String> servers) throws InterruptedException, KeeperException {
        servers.forEach(server -> requireSystem(system, server));
        Survey.of(servers).requireWhole();
        var deployment = new RemoteDeployment(servers);
        try {
            deployment.control.get(0).create(deployment.root, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            deployment.control.sync();
            return deployment;
        } catch (KeeperException | InterruptedException | RuntimeException failure) {
            deployment.close();
            throw failure;
        }
    }

    private static void requireSystem(Subject system, String server) {
        Mntr mntr = Survey.mntr(server);
        String runs = mntr.text("zk_orca_effective_mode")
                .or(() -> mntr.text("zk_version").map(version -> version.split("[-,]", 2)[0])).orElse("");
        String wanted = system.contender().mode().orElse(system.toString().split("-", 2)[0]);
        if (!runs.equals(wanted)) {
            throw new LoadException(server + " runs " + runs + ", and " + system + " needs " + wanted);
        }
        if (!system.isStock()) {
            List<String> configured = Survey.ask(server, "conf").lines().toList();
            List<String> missing = system.settings().toMap().entrySet().stream().map(Object::toString)
                    .filter(line -> !configured.contains(line)).toList();
            if (!missing.isEmpty()) {
                throw new LoadException(system + " needs " + String.join(", ", missing)
                        + ", which the answer of " + server + " to conf does not show");
            }
        }
    }

    @Override
    public List<String> servers() {
        return servers;
    }

    @Override
    public String route(String server, boolean fromAfar) {
        return server;
    }

    @Override
    public Optional<Duration> cpuTime() {
        return Optional.empty();
    }

    @Override
    public String root() {
        return root;
    }

    @Override
    public Sessions control() {
        return control;
    }

    @Override
    public void tidy() throws InterruptedException {
        control.sync();
    }

    @Override
    public void close() {
        cleanUp.close();
    }

    private void leave() {
        String complaint = "Cannot delete " + root + " from " + String.join(",", servers);
        long deadlineNanos = System.nanoTime() + DELETE_PATIENCE.toNanos();
        try (control) {
            while (!Deployment.delete(control.get(0), root)) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw new LoadException(complaint);
                }
                Thread.sleep(RETRY.toMillis());
            }
        } catch (KeeperException e) {
            throw new LoadException(complaint, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LoadException(complaint, e);
        }
    }
}
