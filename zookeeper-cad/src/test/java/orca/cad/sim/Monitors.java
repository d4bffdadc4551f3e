package orca.cad.sim;

import java.util.ArrayList;
import java.util.List;

/** Tells several monitors, in order. */
final class Monitors implements Monitor {
    private final List<Monitor> all = new ArrayList<>();

    void add(Monitor monitor) {
        all.add(monitor);
    }

    @Override
    public void elected(Server leader, long epoch, List<Entry> history) {
        all.forEach(monitor -> monitor.elected(leader, epoch, history));
    }

    @Override
    public void turnEnded(Server server) {
        all.forEach(monitor -> monitor.turnEnded(server));
    }

    @Override
    public void sent(int from, int to, Object message) {
        all.forEach(monitor -> monitor.sent(from, to, message));
    }

    @Override
    public void invoked(Call call) {
        all.forEach(monitor -> monitor.invoked(call));
    }

    @Override
    public void answered(Client client, Answer answer) {
        all.forEach(monitor -> monitor.answered(client, answer));
    }

    @Override
    public void noted(String what) {
        all.forEach(monitor -> monitor.noted(what));
    }
}
