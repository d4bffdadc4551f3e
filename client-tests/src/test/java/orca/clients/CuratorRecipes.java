package orca.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.atomic.AtomicValue;
import org.apache.curator.framework.recipes.atomic.DistributedAtomicLong;
import org.apache.curator.framework.recipes.cache.CuratorCache;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.framework.recipes.nodes.PersistentNode;
import org.apache.curator.framework.recipes.queue.DistributedQueue;
import org.apache.curator.framework.recipes.queue.QueueBuilder;
import org.apache.curator.framework.recipes.queue.QueueConsumer;
import org.apache.curator.framework.recipes.queue.QueueSerializer;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryNTimes;
import org.apache.curator.utils.CloseableUtils;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;

/** Curator's recipes, on threads of this JVM. */
final class CuratorRecipes implements Workload {
    private static final String CACHED = Library.CURATOR.path("cache");
    private static final long PAUSE_MILLIS = 10;
    private static final int BACKLOG = 10;

    private interface Step {
        void run(int number) throws Exception;
    }

    private final Journal journal = new Journal();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Throwable> errors = new CopyOnWriteArrayList<>();
    private final List<Closeable> started = new CopyOnWriteArrayList<>();
    private final List<Closeable> consumers = new CopyOnWriteArrayList<>();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Curators clients;

    CuratorRecipes(List<String> servers) throws Exception {
        clients = new Curators(servers);
        CuratorFramework first = clients.open(0);
        first.create().creatingParentsIfNeeded().forPath(CACHED);
        assertThat(counter(first).initialize(0L)).isTrue();
        mirror(first);
        for (int worker = 0; worker < servers.size(); worker++) {
            // Blind writes have sessions of their own: one that is lost ends its session, and frees its locks late.
            CuratorFramework client = clients.open(worker);
            join(client, worker);
            repeat("lock", worker, locking(client, worker));
            repeat("leader", worker, leading(client, worker));
            repeat("queue", worker, queueing(clients.open(worker), worker));
            repeat("cache", worker, changing(clients.open(worker), worker));
            // A retry would count an increment twice if only its reply was lost.
            repeat("counter", worker,
                    counting(clients.open(worker, new RetryNTimes(0, 0), Curators.LONG_SESSION), worker));
        }
    }

    private Step locking(CuratorFramework client, int worker) {
        var mutex = new InterProcessMutex(client, Library.CURATOR.path("lock"));
        return number -> {
            mutex.acquire();
            hold("lock", client, worker);
            mutex.release();
        };
    }

    private Step leading(CuratorFramework client, int worker) {
        return number -> {
            try (var latch = new LeaderLatch(client, Library.CURATOR.path("leader"))) {
                latch.start();
                latch.await();
                hold("leader", client, worker);
            }
        };
    }

    /** Whoever holds when the leader is cut off goes on holding until there is another. */
    private void hold(String recipe, CuratorFramework client, int worker) throws Exception {
        journal.add(recipe, worker, "enter", "");
        client.create().withMode(CreateMode.EPHEMERAL_SEQUENTIAL).forPath(Library.CURATOR.path("work-"));
        journal.add(recipe, worker, "exit", "");
    }

    private Step counting(CuratorFramework client, int worker) {
        DistributedAtomicLong counter = counter(client);
        return number -> {
            AtomicValue<Long> result;
            do {
                result = counter.increment();
            } while (!result.succeeded());
            journal.add("counter", worker, "reached", result.postValue());
        };
    }

    private static DistributedAtomicLong counter(CuratorFramework client) {
        return new DistributedAtomicLong(client, Library.CURATOR.path("counter"), new RetryNTimes(0, 0));
    }

    private Step queueing(CuratorFramework client, int worker) throws Exception {
        DistributedQueue<String> queue = consume(client, worker);
        return number -> {
            String item = worker + "-" + number;
            queue.put(item);
            journal.add("queue", worker, "put", item);
        };
    }

    private DistributedQueue<String> consume(CuratorFramework client, int worker) throws Exception {
        var consumer = new QueueConsumer<String>() {
            @Override
            public void consumeMessage(String item) {
                journal.add("queue", worker, "took", item);
            }

            @Override
            public void stateChanged(CuratorFramework source, ConnectionState state) {}
        };
        var text = new QueueSerializer<String>() {
            @Override
            public byte[] serialize(String item) {
                return item.getBytes(UTF_8);
            }

            @Override
            public String deserialize(byte[] bytes) {
                return new String(bytes, UTF_8);
            }
        };
        DistributedQueue<String> queue = QueueBuilder.builder(client, consumer, text, Library.CURATOR.path("queue"))
                .lockPath(Library.CURATOR.path("taken")).maxItems(BACKLOG).putInBackground(false).buildQueue();
        consumers.addAll(List.of(queue, client));
        queue.start();
        return queue;
    }

    private static Step changing(CuratorFramework client, int worker) {
        String prefix = CACHED + "/" + worker + "-";
        return number -> {
            client.create().orSetData().forPath(prefix + number, "new".getBytes(UTF_8));
            client.setData().forPath(prefix + number, "changed".getBytes(UTF_8));
            client.delete().quietly().forPath(prefix + (number - 2));
        };
    }

    private void mirror(CuratorFramework client) {
        CuratorCache cache = CuratorCache.build(client, CACHED);
        cache.listenable().addListener((type, before, after) -> journal.add("cache", "-", "view", cache.stream()
                .filter(node -> !node.getPath().equals(CACHED))
                .map(node -> ZKPaths.getNodeFromPath(node.getPath()) + "=" + new String(node.getData(), UTF_8))
                .sorted().collect(joining(","))));
        started.add(cache);
        cache.start();
    }

    private void join(CuratorFramework client, int worker) throws Exception {
        var node = new PersistentNode(client, CreateMode.EPHEMERAL, false,
                Library.CURATOR.path("members/" + worker), new byte[0]);
        started.add(node);
        node.start();
        assertThat(node.waitForInitialCreate(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        journal.add("members", worker, "session", client.getZookeeperClient().getZooKeeper().getSessionId());
    }

    private void repeat(String recipe, int worker, Step step) {
        threads.execute(() -> {
            try {
                for (int number = 0; !stopping.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS); number++) {
                    journal.add(recipe, worker, "begin", "");
                    try {
                        step.run(number);
                        journal.add(recipe, worker, "end", "");
                    } catch (KeeperException.ConnectionLossException e) {
                        journal.add(recipe, worker, "fail", e);
                    } catch (KeeperException.NoNodeException e) {
                        // The session lost its create, and Curator retried the change from a new one.
                        if (!recipe.equals("cache")) {
                            throw e;
                        }
                        journal.add(recipe, worker, "fail", e);
                    }
                }
            } catch (Exception e) {
                errors.add(e);
            }
        });
    }

    @Override
    public Journal journal() {
        return journal;
    }

    @Override
    public List<String> recipes() {
        return List.of("lock", "leader", "counter", "queue", "cache");
    }

    @Override
    public void checkHealth() {
        assertThat(errors).isEmpty();
    }

    @Override
    public void stop() {
        stopping.countDown();
        threads.shutdown();
        new Thread(this::drain, "drain").start();
    }

    private void drain() {
        try {
            Patience.eventually().until(threads::isTerminated);
            // A consumer that never heard that it had claimed an item keeps the claim until its session ends.
            consumers.forEach(CloseableUtils::closeQuietly);
            consumers.clear();
            CuratorFramework last = clients.open(0);
            consume(last, 0);
            Patience.eventually().until(() -> last.getChildren().forPath(Library.CURATOR.path("queue")).isEmpty());
            journal.add("all", "-", "stopped", "");
        } catch (Exception e) {
            errors.add(e);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        consumers.forEach(CloseableUtils::closeQuietly);
        started.forEach(CloseableUtils::closeQuietly);
        clients.close();
    }
}
