package orca.faults.ensemble;

/** The two ports on which a server is reached by its peers. */
record PeerPorts(int quorum, int election) {
    static PeerPorts reserve(Ports ports) {
        return new PeerPorts(ports.reserve(), ports.reserve());
    }

    /** As written after {@code server.N=}. */
    String address() {
        return Ports.HOST + ":" + quorum + ":" + election;
    }
}
