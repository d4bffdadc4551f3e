package orca.cad.sim;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Tells a simulation's story, a line for each event. Address 0 stands for the clients. */
record Trace(SimulatedCluster cluster, Consumer<String> lines) implements Monitor {

    @Override
    public void elected(Server leader, long epoch, List<Entry> history) {
        noted(leader + " is elected for epoch " + epoch + " with " + history.size() + " entries");
    }

    @Override
    public void sent(int from, int to, Object message) {
        noted(from + " -> " + to + " " + message);
    }

    @Override
    public void answered(Client client, Answer answer) {
        noted(client + " receives " + answer);
    }

    @Override
    public void noted(String what) {
        lines.accept(String.format(Locale.ROOT, "%10.3f ms  %s", cluster.now().toNanos() / 1e6, what));
    }
}
