package orca.dacian;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import orca.cad.Mode;
import orca.client.OrcaClient;
import orca.client.Write;
import orca.compare.Field;
import orca.compare.Jvm;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.Server;
import orca.load.ClosedLoop;
import orca.load.LoadException;
import orca.load.Tally;
import orca.text.Text;
import org.apache.zookeeper.KeeperException;

/**
 * The three experiments of Johnson and Hao, "Dacian: Variable Consistency and Bounded Staleness in Synchronously
 * Replicated Systems": the sweep from linearizable to eventual reads, the redirect rate of read-your-writes, and the
 * social-media mix.
 */
public final class Dacian implements AutoCloseable {
    private static final Jvm SERVER_JVM = new Jvm(512, List.of());

    private final Plan plan;
    private final Duration delay;
    private final Ensemble ensemble;
    private final List<OrcaClient> clients = new ArrayList<>();

    private Dacian(Plan plan, Mode mode, Duration delay) {
        this.plan = plan;
        this.delay = delay;
        EnsembleBuilder builder = Ensemble.builder().voters(Plan.SERVERS).jvmOptions(SERVER_JVM.options())
                .logLevel("WARN").config(Map.of("orca.mode", mode.key(), "snapCount", "100000", "maxClientCnxns", "0"));
        ensemble = (delay.isZero() ? builder : builder.proxiedLinks()).start();
    }

    /**
     * Runs the plan on fresh ensembles.
     *
     * @param progress is told of each ensemble before it starts
     * @throws LoadException if any operation fails
     */
    public static Results run(Plan plan, Consumer<String> progress) throws InterruptedException {
        var rows = new ArrayList<Results.Row>();
        for (Duration delay : plan.delays()) {
            for (Mode mode : plan.modes()) {
                progress.accept(Text.format("Measuring %s mode, %s", mode.key(), Results.network(delay)));
                try (var experiment = new Dacian(plan, mode, delay)) {
                    experiment.measure().forEach((load, meter) ->
                            rows.add(new Results.Row(mode, delay, load, meter.figures())));
                } catch (IOException | KeeperException e) {
                    throw new LoadException("Cannot set up the clients", e);
                }
            }
        }
        return new Results(plan, rows);
    }

    @Override
    public void close() {
        try (ensemble) {
            clients.forEach(OrcaClient::close);
        }
    }

    private Map<Load, Meter> measure() throws IOException, KeeperException, InterruptedException {
        List<String> sites = ensemble.servers().stream().map(this::connectStringAt).toList();
        while (clients.size() < plan.clients()) {
            clients.add(OrcaClient.connect(sites.get(clients.size() % sites.size())));
        }
        clients.get(0).write(Write.multi(IntStream.range(0, Plan.KEYS)
                .mapToObj(key -> Write.create(Caller.path(key), new byte[Plan.VALUE_BYTES])).toArray(Write[]::new)));
        // No server may answer an eventual get with NoNode.
        for (Server server : ensemble.servers()) {
            try (OrcaClient local = OrcaClient.connect(server.address())) {
                local.resume(clients.get(0).token());
            }
        }
        List<Load> loads = List.of(Load.values());
        for (Load load : loads) {
            spell(load, plan.warmUp().dividedBy(loads.size()), new Meter());
        }
        // Half the time in one order and half in the other, so that a drift favours no load.
        Map<Load, Meter> meters = new EnumMap<>(Load.class);
        for (int pass = 0; pass < 2; pass++) {
            for (Load load : Field.inTurn(loads, pass)) {
                spell(load, plan.duration().dividedBy(2), meters.computeIfAbsent(load, _ -> new Meter()));
            }
        }
        return meters;
    }

    /** Puts a server at a distance from the others, and returns how a client beside it reaches them all. */
    private String connectStringAt(Server site) {
        var addresses = new ArrayList<String>();
        for (Server server : ensemble.servers()) {
            if (delay.isZero() || server.equals(site)) {
                addresses.add(server.address());
            } else {
                ensemble.links().delay(site, server, delay);
                addresses.add(ensemble.links().distantAddress(server, delay));
            }
        }
        return String.join(",", addresses);
    }

    private void spell(Load load, Duration length, Meter meter) throws InterruptedException {
        long leader = ensemble.awaitLeader().id();
        List<ClosedLoop.Client> callers = IntStream.range(0, clients.size()).mapToObj(index -> {
            var caller = new Caller(clients.get(index), load, meter, leader);
            return delay.isZero() || index % Plan.SERVERS + 1 != leader ? meter.away.timing(caller) : caller;
        }).toList();
        long startNanos = System.nanoTime();
        Tally tally = ClosedLoop.run(callers, 1, length);
        tally.requireNoErrors("The load \"" + load.title() + "\"");
        meter.spell(tally, System.nanoTime() - startNanos);
    }
}
