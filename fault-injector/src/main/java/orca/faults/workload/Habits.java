package orca.faults.workload;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.random.RandomGenerator;
import orca.faults.history.Operation;

/** The ways in which one client can use the registers and lists. */
final class Habits {
    private final String client;
    private final RandomGenerator random;
    private int written;

    Habits(String client, RandomGenerator random) {
        this.client = client;
        this.random = random;
    }

    /** Never writes, so it keeps asking a server that can no longer commit. */
    void onlyRead(Session session) throws InterruptedException, ExecutionException {
        read(session, false).get();
    }

    /** Never reads, so it keeps collecting early acknowledgements from a leader that is cut off. */
    void onlyWrite(Session session) throws InterruptedException, ExecutionException {
        write(session).get();
    }

    /** Leaves some watches standing while it reads elsewhere, so that they have to survive reconnects. */
    void watch(Session session) throws InterruptedException, ExecutionException {
        read(session, random.nextInt(4) > 0).get();
    }

    void mix(Session session) throws InterruptedException, ExecutionException {
        switch (random.nextInt(10)) {
            case 0, 1 -> compareAndSet(session);
            case 2, 3 -> pipeline(session);
            case 4 -> CompletableFuture.allOf(write(session), session.sync()).get();
            case 5, 6 -> onlyWrite(session);
            default -> onlyRead(session);
        }
    }

    private void compareAndSet(Session session) throws InterruptedException, ExecutionException {
        Operation read = session.read(Tree.anyRegister(random), false).get();
        if (read.succeeded() && read.version() >= 0) {
            session.compareAndSet(read.path(), read.version(), freshValue()).get();
        }
    }

    /** Sent without waiting: the read must see the first write, and not the second. */
    private void pipeline(Session session) throws InterruptedException, ExecutionException {
        String register = Tree.anyRegister(random);
        var first = session.write(register, freshValue());
        var read = session.read(register, false);
        var second = session.write(register, freshValue());
        CompletableFuture.allOf(first, read, second).get();
    }

    private CompletableFuture<Operation> read(Session session, boolean watch) {
        return random.nextInt(4) == 0 ? session.list(Tree.anyList(random), watch)
                : session.read(Tree.anyRegister(random), watch);
    }

    private CompletableFuture<Operation> write(Session session) {
        return random.nextInt(4) == 0 ? session.add(Tree.anyList(random), freshValue())
                : session.write(Tree.anyRegister(random), freshValue());
    }

    private String freshValue() {
        written++;
        return client + "." + written;
    }
}
