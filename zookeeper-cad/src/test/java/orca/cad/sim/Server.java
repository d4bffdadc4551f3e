package orca.cad.sim;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import orca.cad.EpochRecord;
import orca.cad.Replica;
import orca.cad.Settings;
import orca.cad.Timing;
import org.jspecify.annotations.Nullable;

/** One process with one event loop, and the faults that can befall it. */
public final class Server {
    private static final long WAKE_UP_NANOS = 50_000;
    private static final long VOTE_NANOS = 20_000_000;

    final World world;
    final Disk disk;
    @Nullable Role role;

    private final SimulatedCluster cluster;
    private final int id;
    private final Queue<Runnable> inbox = new ArrayDeque<>();
    private Settings configured;
    private Clock clock;
    private boolean running;
    private boolean paused;
    private boolean looking;
    private boolean turnScheduled;
    private long timerAtNanos = Timing.NEVER;
    private String lastStepDown = "";

    Server(SimulatedCluster cluster, int id, Settings configured) {
        this.cluster = cluster;
        this.id = id;
        this.configured = configured;
        world = cluster.world;
        disk = new Disk(world);
        clock = new Clock(world.scheduler, 0);
    }

    public int id() {
        return id;
    }

    /** A new client of this server. */
    public Client connect() {
        return cluster.newClient().connect(this);
    }

    /** Reads as a new client. */
    public CompletableFuture<String> read(String path) {
        return connect().read(path);
    }

    /** Writes blindly as a new client. */
    public CompletableFuture<String> write(String path, String value) {
        return connect().write(path, value);
    }

    /** Starts the process, unless it runs. */
    public void start() {
        if (!running) {
            running = true;
            // Like System.nanoTime(), the clock may start anywhere, also below zero.
            clock = new Clock(world.scheduler, world.random.nextLong(-1L << 50, 1L << 50));
            prepareToVote();
        }
    }

    /** Kills the process. Its links close, and the page cache stays. */
    public void crash() {
        stop(Socket::close);
    }

    /** Its links fall silent, and what was not fsynced is gone. */
    public void cutPower() {
        stop(Socket::vanish);
        disk.losePageCache();
    }

    public void pause() {
        paused = running;
    }

    public void resume() {
        paused = false;
        wake();
    }

    public void setDiskLatency(Duration latency) {
        disk.setLatency(latency.toNanos());
    }

    public void stallDisk() {
        setDiskLatency(Duration.ofDays(1));
    }

    public void repairDisk() {
        disk.setLatency(Disk.LATENCY_NANOS);
    }

    public void setClockRate(double rate) {
        clock.setRate(rate);
        wake();
    }

    /** Breaks the link to a peer at this end; the peer is not told. */
    public void resetLinkTo(int peer) {
        if (role != null) {
            role.peerSockets().stream().filter(socket -> socket.peerAddress() == peer).forEach(Socket::reset);
        }
    }

    /** Takes effect at the next election. */
    public void configure(Settings settings) {
        configured = settings;
    }

    public Settings configured() {
        return configured;
    }

    /** Whether it has a replica, and so takes clients. */
    public boolean hasReplica() {
        return role != null && role.frontend != null;
    }

    public boolean leads() {
        return hasReplica() && role instanceof Leading;
    }

    public Replica replica() {
        return frontend().replica;
    }

    /** The settings of its epoch. */
    public Settings effective() {
        return frontend().source.policy().epoch();
    }

    public long epoch() {
        return frontend().source.epoch();
    }

    /** Whether it would execute a read now, without a barrier. */
    public boolean mayRead() {
        return hasReplica() && replica().mayRead(nowNanos());
    }

    /** Whether it would answer a client's ping now. */
    public boolean answersPings() {
        return hasReplica() && replica().isInContact(nowNanos());
    }

    public List<Entry> applied() {
        return List.copyOf(frontend().applied());
    }

    public EpochRecord epochRecord() {
        return frontend().epochRecord();
    }

    /** Whether the index would survive a power cut here. */
    public boolean hasOnDisk(long index) {
        return disk.holds(index);
    }

    /** Why it last gave up a role; empty if it never has. */
    public String lastStepDown() {
        return lastStepDown;
    }

    public long nowNanos() {
        return clock.nowNanos();
    }

    @Override
    public String toString() {
        return "server " + id;
    }

    static EpochRecord epochRecordOf(List<Entry> history) {
        for (int i = history.size() - 1; i >= 0; i--) {
            if (history.get(i).path().equals(Entry.EPOCH_RECORD_PATH)) {
                return EpochRecord.parse(history.get(i).value());
            }
        }
        return EpochRecord.NONE;
    }

    boolean isPaused() {
        return paused;
    }

    boolean isLooking() {
        return looking && !paused;
    }

    boolean accept(Socket client) {
        if (hasReplica()) {
            frontend().accept(client);
        }
        return hasReplica();
    }

    void assume(Role next) {
        looking = false;
        role = next;
        wake();
    }

    /** Queues an event for the next turn. */
    void post(Runnable event) {
        if (running) {
            inbox.add(event);
            wake();
        }
    }

    private Frontend frontend() {
        return Objects.requireNonNull(role, "It has no role").frontend();
    }

    private void wake() {
        if (!turnScheduled) {
            turnScheduled = true;
            world.scheduler.after(world.about(WAKE_UP_NANOS), this::turn);
        }
    }

    private void turn() {
        turnScheduled = false;
        if (paused) {
            return;
        }
        while (!inbox.isEmpty()) {
            inbox.remove().run();
            endRoleIfOver();
            // A host may execute a write at once, or leave it for the end of the turn.
            if (role != null && role.hasNewWrites() && world.perhaps()) {
                role.execute(nowNanos());
            }
        }
        if (role != null) {
            long deadlineNanos = role.endTurn(nowNanos());
            if (role.endReason == null) {
                setTimer(deadlineNanos);
            }
            endRoleIfOver();
        }
        world.monitors.turnEnded(this);
    }

    private void setTimer(long deadlineNanos) {
        if (deadlineNanos <= nowNanos()) {
            throw new IllegalStateException(this + " would spin: its deadline has already passed");
        }
        long delayNanos = clock.trueNanosUntil(deadlineNanos);
        long atNanos = world.scheduler.nowNanos() + delayNanos;
        // A few nanoseconds of rounding are no reason for another timer.
        if (atNanos + WAKE_UP_NANOS < timerAtNanos) {
            timerAtNanos = atNanos;
            world.scheduler.after(delayNanos, () -> {
                if (timerAtNanos == atNanos) {
                    timerAtNanos = Timing.NEVER;
                    wake();
                }
            });
        }
    }

    private void endRoleIfOver() {
        if (role != null && role.endReason != null) {
            lastStepDown = role.endReason;
            world.monitors.noted(this + " steps down: " + lastStepDown);
            dropRole(Socket::close);
            prepareToVote();
        }
    }

    private void stop(Consumer<Socket> closer) {
        if (role != null) {
            role.stepDown("it was stopped");
            dropRole(closer);
        }
        running = false;
        paused = false;
        looking = false;
        inbox.clear();
        disk.abandon();
    }

    private void dropRole(Consumer<Socket> closer) {
        role.peerSockets().forEach(closer);
        if (role.frontend != null) {
            role.frontend.sockets().forEach(closer);
        }
        role = null;
    }

    /** A vote must stand for history that is on disk. */
    private void prepareToVote() {
        disk.sync(() -> post(() -> {
            looking = true;
            look();
        }));
    }

    private void look() {
        world.scheduler.after(world.about(VOTE_NANOS), () -> {
            if (isLooking()) {
                cluster.election.attempt(this);
            }
            if (looking) {
                look();
            }
        });
    }
}
