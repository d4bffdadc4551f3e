package orca.compare;

import java.time.Duration;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Mntr;
import orca.faults.ensemble.Server;

/** Running totals over all servers. Stock ZooKeeper counts no reads. */
record Meters(Duration serverCpu, Duration clientCpu, long readsServed, long readsWaited) {
    static Meters read(Ensemble ensemble) {
        Duration serverCpu = Duration.ZERO;
        long readsServed = 0;
        long readsWaited = 0;
        for (Server server : ensemble.servers()) {
            Mntr mntr = server.mntr();
            serverCpu = serverCpu.plus(server.cpuTime());
            readsServed += mntr.number("zk_orca_reads_served").orElse(0);
            readsWaited += mntr.number("zk_orca_reads_waited").orElse(0);
        }
        Duration clientCpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        return new Meters(serverCpu, clientCpu, readsServed, readsWaited);
    }

    Meters since(Meters before) {
        return new Meters(serverCpu.minus(before.serverCpu), clientCpu.minus(before.clientCpu),
                readsServed - before.readsServed, readsWaited - before.readsWaited);
    }
}
