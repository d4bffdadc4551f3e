package orca.reproduce.model;

/** One thing to measure. Experiments that need the same cell share its figures. */
public record Cell(Subject system, Setting setting, String load, int clients) {
    /** The paper's number, wherever it does not vary it. */
    public static final int CLIENTS = 10;

    public static Cell atLeader(Subject system, String workload, int clients) {
        return new Cell(system, Setting.LEADER, workload, clients);
    }

    /** With the clients wherever this system serves them best. */
    public static Cell spread(Subject system, String workload, int clients) {
        return new Cell(system, system.readsAtLeader() ? Setting.LEADER : Setting.SPREAD, workload, clients);
    }
}
