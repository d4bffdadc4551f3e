package orca.faults.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import orca.client.Consistency;
import orca.client.LostWriteException;
import orca.client.OrcaClient;
import orca.client.Read;
import orca.client.ReadResult;
import orca.client.Write;
import orca.client.WriteResult;
import orca.faults.history.Call;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** A thread that makes one recorded call at a time through {@code orca-client}. */
final class User {
    /**
     * What all users share.
     *
     * @param newestChild the child that was last added or deleted, whose existence is the most in doubt
     */
    record Setting(Recorder recorder, Duration pause, boolean weakened, boolean mayAskDurable,
            AtomicReference<String> newestChild) {}

    private interface Request {
        void make(Call call) throws KeeperException, InterruptedException;
    }

    private final String name;
    private final List<OrcaClient> clients;
    private final List<Consistency> levels;
    private final int writePercent;
    private final Setting setting;
    private final RandomGenerator random;
    private final Thread thread;
    private OrcaClient client;
    private int written;
    private @Nullable String ownItem;
    private volatile boolean answered;
    private volatile boolean stopping;

    User(String name, List<OrcaClient> clients, List<Consistency> levels, int writePercent, Setting setting,
            RandomGenerator random) {
        this.name = name;
        this.clients = clients;
        this.levels = levels;
        this.writePercent = writePercent;
        this.setting = setting;
        this.random = random;
        client = clients.get(0);
        thread = new Thread(this::run, name);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Whether its latest call succeeded. */
    boolean wasAnswered() {
        return answered;
    }

    void askToStop() {
        stopping = true;
    }

    void awaitStop(Duration patience) throws InterruptedException {
        thread.join(patience.toMillis());
        if (thread.isAlive()) {
            fail("A call outlasted its timeout.");
            thread.interrupt();
            thread.join();
        }
    }

    private void run() {
        try {
            while (!stopping) {
                TimeUnit.NANOSECONDS.sleep(random.nextLong(2 * setting.pause.toNanos() + 1));
                if (clients.size() > 1 && random.nextInt(5) == 0) {
                    travel(clients.get(random.nextInt(clients.size())));
                } else if (random.nextInt(100) < writePercent) {
                    write();
                } else {
                    read();
                }
            }
        } catch (InterruptedException stuck) {
            // Whoever interrupted reports it.
        } catch (RuntimeException e) {
            fail("The client failed: " + e);
        }
    }

    private void travel(OrcaClient next) throws InterruptedException {
        record(Kind.TOKEN, "", "", call -> {
            next.resume(client.token());
            client = next;
        });
    }

    private void read() throws InterruptedException {
        Consistency asked = levels.get(random.nextInt(levels.size()));
        Consistency level = setting.weakened ? weaker(asked) : asked;
        int choice = random.nextInt(6);
        if (choice == 0) {
            String list = Tree.anyList(random);
            record(Kind.LIST, list, asked.toString(), call -> {
                ReadResult<List<String>> result = client.read(Read.children(list).at(level));
                shown(call, result, Stat::getPzxid).items(result.value()).version(result.value().size());
            });
        } else if (choice == 1) {
            String child = Objects.requireNonNull(setting.newestChild.get());
            record(Kind.EXISTS, child, asked.toString(),
                    call -> shown(call, client.read(Read.exists(child).at(level)), Stat::getCzxid));
        } else {
            String register = Tree.anyRegister(random);
            record(Kind.READ, register, asked.toString(), call -> {
                ReadResult<byte[]> result = client.read(Read.data(register).at(level));
                shown(call, result, Stat::getMzxid).value(new String(result.value(), UTF_8));
            });
        }
    }

    private void write() throws InterruptedException {
        written++;
        String value = name + "." + written;
        int choice = random.nextInt(8);
        if (choice == 0 && ownItem != null) {
            setting.newestChild.set(ownItem);
            write(Kind.DELETE, ownItem, "", Write.delete(ownItem));
            ownItem = null;
        } else if (choice <= 1) {
            String parent = choice == 0 ? Tree.ITEMS : Tree.anyList(random);
            String child = parent + "/" + value;
            setting.newestChild.set(child);
            write(Kind.ADD, parent, value, Write.create(child, new byte[0]));
            ownItem = choice == 0 ? child : ownItem;
        } else {
            String register = Tree.anyRegister(random);
            write(Kind.WRITE, register, value, Write.setData(register, value.getBytes(UTF_8)));
        }
    }

    private void write(Kind kind, String path, String value, Write write) throws InterruptedException {
        boolean durable = setting.mayAskDurable && random.nextInt(4) == 0;
        record(kind, path, durable ? Operation.DURABLE : Operation.AS_THE_MODE, call -> {
            call.value(value);
            WriteResult result = client.write(durable && !setting.weakened ? write.durably() : write);
            Stat stat = result.nodes().get(0).stat();
            call.zxid(result.version()).version(stat == null ? 0 : stat.getVersion());
        });
    }

    private void record(Kind kind, String path, String level, Request request) throws InterruptedException {
        Call call = setting.recorder.begin(name, kind, path).level(level);
        Outcome outcome = Outcome.OK;
        try {
            request.make(call);
        } catch (LostWriteException e) {
            call.error(Operation.LOST_WRITE).zxid(e.survivedThrough());
            outcome = Outcome.FAILED;
            client.acceptLostWrites();
        } catch (KeeperException e) {
            call.error(e.code().name());
            outcome = Outcome.UNKNOWN;
        }
        answered = outcome == Outcome.OK;
        setting.recorder.end(call, outcome);
    }

    private void fail(String reason) {
        setting.recorder.end(setting.recorder.begin(name, Kind.SERVICE, "").value(reason), Outcome.FAILED);
    }

    private static Call shown(Call call, ReadResult<?> result, ToLongFunction<Stat> lastChange) {
        Stat stat = result.stat();
        return call.via(0, 0, (int) result.server()).version(stat == null ? -1 : stat.getVersion())
                .zxid(stat == null ? result.version() : lastChange.applyAsLong(stat));
    }

    private static Consistency weaker(Consistency level) {
        return switch (level.kind()) {
            case LINEARIZABLE -> Consistency.CAUSAL;
            case CAUSAL -> Consistency.MONOTONIC;
            case MONOTONIC -> Consistency.READ_YOUR_WRITES;
            case READ_YOUR_WRITES, BOUNDED, EVENTUAL -> Consistency.EVENTUAL;
            case ENSEMBLE -> Consistency.ENSEMBLE;
        };
    }
}
