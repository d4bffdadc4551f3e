package orca.scenarios.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.CreateOptions;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;

/** Seeded operations by two sessions, written down with every result, error and watch event. */
final class RandomScript implements AutoCloseable {
    private static final List<String> PATHS =
            List.of("/t/a", "/t/a", "/t/b", "/t/c", "/t/a/x", "/t/a/y", "/t/b/x", "/t/a/x/1", "/t/none/x");

    private interface Step {
        Object run() throws KeeperException, InterruptedException;
    }

    private final Random random;
    private final List<String> hosts;
    private final Client[] clients = new Client[2];
    private final Watcher[] watchers = new Watcher[2];
    private final Queue<String> events = new ConcurrentLinkedQueue<>();
    private final List<String> trace = new ArrayList<>();
    private long baseZxid;

    RandomScript(long seed, String firstHost, String secondHost) {
        random = new Random(seed);
        hosts = List.of(firstHost, secondHost);
    }

    List<String> run(int steps) throws Exception {
        open(0);
        open(1);
        Stat root = new Stat();
        clients[0].create("/t", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, root);
        baseZxid = root.getCzxid();
        for (int step = 0; step < steps; step++) {
            int who = random.nextInt(2);
            clients[1].settle();
            clients[0].settle();
            events.stream().sorted().forEach(trace::add);
            events.clear();
            int kind = random.nextInt(100);
            String path = path();
            if (kind == 0) {
                clients[who].closeSession();
                open(who);
            } else if (kind < 4) {
                pipeline(clients[who], path);
            } else {
                trace.add(step + ": client " + who + " does " + kind + " on " + path + ": "
                        + outcome(kind < 55 ? write(who, kind, path) : read(who, kind, path)));
            }
        }
        return trace;
    }

    @Override
    public void close() throws InterruptedException {
        for (Client client : clients) {
            if (client != null) {
                client.closeSession();
            }
        }
    }

    private void open(int who) throws IOException {
        clients[who] = Client.connect(hosts.get(who), Clients.SESSION_TIMEOUT);
        clients[who].addAuthInfo("digest", ("user" + who + ":secret").getBytes(UTF_8));
        watchers[who] = event -> {
            if (event.getType() != EventType.None) {
                events.add("event " + who + " " + event.getType() + " " + event.getPath() + " at "
                        + (event.getZxid() < 0 ? "none" : event.getZxid() - baseZxid));
            }
        };
    }

    private Step write(int who, int kind, String path) {
        Client client = clients[who];
        byte[] data = data();
        int version = version();
        List<ACL> acl = acl();
        CreateMode mode = mode();
        Stat stat = new Stat();
        if (kind < 12) {
            return () -> unclutter(client, client.create(path, data, acl, mode), mode);
        } else if (kind < 20) {
            return () -> unclutter(client, client.create(path, data, acl, mode, stat), mode) + show(stat);
        } else if (kind < 22) {
            return () -> client.create(path, data, acl, CreateMode.PERSISTENT_WITH_TTL, stat, 3_600_000) + show(stat);
        } else if (kind < 32) {
            return () -> show(client.setData(path, data, version));
        } else if (kind < 44) {
            return () -> {
                client.delete(path, version);
                return "deleted";
            };
        } else if (kind < 47) {
            return () -> show(client.setACL(path, acl, version));
        }
        List<Op> ops = Stream.generate(this::op).limit(random.nextInt(4)).toList();
        return () -> client.multi(ops).stream().map(this::show).toList();
    }

    private Step read(int who, int kind, String path) {
        Client client = clients[who];
        Watcher watcher = random.nextBoolean() ? watchers[who] : null;
        Watcher.WatcherType type = pick(List.of(Watcher.WatcherType.values()));
        AddWatchMode mode = pick(List.of(AddWatchMode.values()));
        String other = path();
        Stat stat = new Stat();
        return () -> switch ((kind - 55) / 4) {
            case 0 -> Arrays.toString(client.getData(path, watcher, stat)) + show(stat);
            case 1 -> show(client.exists(path, watcher));
            case 2 -> new TreeSet<>(client.getChildren(path, watcher));
            case 3 -> new TreeSet<>(client.getChildren(path, watcher, stat)) + show(stat);
            case 4 -> client.getACL(path, stat) + show(stat);
            case 5 -> client.multi(List.of(Op.getData(path), Op.getChildren(other))).stream().map(this::show).toList();
            case 6 -> new TreeSet<>(client.getEphemerals(path)) + " " + client.getAllChildrenNumber(other);
            case 7 -> {
                client.addWatch(path, watchers[who], mode);
                yield mode;
            }
            case 8 -> {
                client.removeAllWatches(path, type, false);
                yield type;
            }
            case 9 -> {
                client.removeAllWatches(path, Watcher.WatcherType.Any, false);
                yield "unwatched";
            }
            case 10 -> {
                client.getData(path, watchers[who], stat);
                client.removeWatches(path, watchers[who], Watcher.WatcherType.Data, false);
                yield "checked";
            }
            default -> client.whoAmI().stream().map(id -> id.getAuthScheme() + ":" + id.getUser()).sorted().toList();
        };
    }

    /** Sends reads and writes without waiting: each read must see exactly the writes sent before it. */
    private void pipeline(Client client, String path) {
        List<String> results = Collections.synchronizedList(new ArrayList<>());
        for (int i = 0; i < 100; i++) {
            if (random.nextBoolean()) {
                client.setData(path, data(), -1, (code, at, context, stat) -> results.add(code + show(stat)), null);
            } else {
                client.getData(path, false, (code, at, context, data, stat) -> results.add(code + show(stat)), null);
            }
        }
        client.settle();
        trace.addAll(results);
    }

    /** A sequential node would otherwise keep its parent from ever being deleted. */
    private static String unclutter(Client client, String created, CreateMode mode)
            throws KeeperException, InterruptedException {
        if (mode.isSequential()) {
            client.delete(created, -1);
        }
        return created;
    }

    private Op op() {
        String path = path();
        return switch (random.nextInt(7)) {
            case 0 -> Op.create(path, data(), acl(), pick(List.of(CreateMode.PERSISTENT, CreateMode.EPHEMERAL)));
            case 1 -> Op.create(path, data(), acl(), CreateMode.CONTAINER);
            case 2 -> Op.create(path, data(), acl(), CreateMode.PERSISTENT_WITH_TTL, 3_600_000);
            case 3 -> Op.create(path, data(), CreateOptions.newBuilder(acl(), CreateMode.PERSISTENT).build());
            case 4 -> Op.delete(path, version());
            case 5 -> Op.check(path, version());
            default -> Op.setData(path, data(), version());
        };
    }

    private String outcome(Step step) throws InterruptedException {
        try {
            return String.valueOf(step.run());
        } catch (KeeperException e) {
            return e.code() + (e.getResults() == null ? "" : " " + e.getResults().stream().map(this::show).toList());
        }
    }

    private String show(OpResult result) {
        if (result instanceof OpResult.CreateResult created) {
            return "created " + created.getType() + " " + created.getPath() + show(created.getStat());
        } else if (result instanceof OpResult.SetDataResult set) {
            return "set" + show(set.getStat());
        } else if (result instanceof OpResult.GetDataResult got) {
            return Arrays.toString(got.getData()) + show(got.getStat());
        } else if (result instanceof OpResult.GetChildrenResult children) {
            return new TreeSet<>(children.getChildren()).toString();
        }
        return result instanceof OpResult.ErrorResult error ? "error " + error.getErr() : "type " + result.getType();
    }

    /** Everything but the times, with zxids counted from the script's first. */
    private String show(Stat stat) {
        if (stat == null) {
            return " no stat";
        }
        long owner = stat.getEphemeralOwner();
        return " " + List.of(stat.getCzxid() - baseZxid, stat.getMzxid() - baseZxid, stat.getPzxid() - baseZxid,
                stat.getVersion(), stat.getCversion(), stat.getAversion(), stat.getDataLength(), stat.getNumChildren(),
                owner == clients[0].getSessionId() ? "first" : owner == clients[1].getSessionId() ? "second" : owner);
    }

    private String path() {
        return pick(PATHS);
    }

    private byte[] data() {
        return random.nextInt(10) == 0 ? null : Integer.toString(random.nextInt(1000)).getBytes(UTF_8);
    }

    private int version() {
        return Math.max(-1, random.nextInt(8) - 6);
    }

    private CreateMode mode() {
        return pick(List.of(CreateMode.PERSISTENT, CreateMode.PERSISTENT, CreateMode.CONTAINER, CreateMode.EPHEMERAL,
                CreateMode.PERSISTENT_SEQUENTIAL, CreateMode.EPHEMERAL_SEQUENTIAL));
    }

    private List<ACL> acl() {
        return switch (random.nextInt(12)) {
            case 0, 1 -> Ids.CREATOR_ALL_ACL;
            case 2 -> Arrays.asList(new ACL(Perms.READ | Perms.DELETE, Ids.ANYONE_ID_UNSAFE),
                    new ACL(Perms.ALL, Ids.AUTH_IDS));
            case 3 -> Arrays.asList(new ACL(Perms.ALL, new Id("ip", "127.0.0.0/8")));
            case 4 -> Arrays.asList(new ACL(Perms.ALL, new Id("unknown", "scheme")));
            default -> Ids.OPEN_ACL_UNSAFE;
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
