package orca.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static orca.clients.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import orca.clients.Journal.Event;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import org.apache.curator.framework.CuratorFramework;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every library works on one ensemble while its leader is cut off, killed and replaced. Each test then checks one
 * recipe's promise. The cut makes sure that the leader dies with work that no other server has.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LeaderCrash {
    private static final int SERVERS = 3;
    private static final int STEPS = 5;

    Ensemble ensemble;
    Server crashed;
    Tenant tenant;
    CuratorFramework inspector;

    private final Map<Library, Workload> workloads = new EnumMap<>(Library.class);
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final String mode;
    private final Duration tenantsTimeout;

    LeaderCrash(String mode, Duration tenantsTimeout) {
        this.mode = mode;
        this.tenantsTimeout = tenantsTimeout;
    }

    /** Runs between the tenant's blind write and the kill. */
    abstract void whileCutOff();

    @BeforeAll
    void crashTheLeader(@TempDir Path scratch) throws Exception {
        ensemble = closeLater(Ensemble.builder().voters(SERVERS).proxiedLinks().config("orca.mode", mode)
                .config("syncLimit", "30").config("initLimit", "30").start());
        crashed = ensemble.awaitLeader();
        List<String> servers =
                Stream.concat(Stream.of(crashed), ensemble.servers().stream()).distinct().map(Server::address).toList();
        for (Library library : Library.values()) {
            if (library.isToBeTested()) {
                workloads.put(library, closeLater(library.start(servers, scratch)));
            }
        }
        var clients = closeLater(new Curators(servers));
        tenant = closeLater(new Tenant(clients, tenantsTimeout));
        awaitStepsByEveryWorker();

        ensemble.links().isolate(crashed);
        tenant.writeBlindly();
        awaitEveryWorkerStuck();
        whileCutOff();
        crashed.kill();
        ensemble.links().reset(crashed);
        ensemble.links().heal();

        assertThat(ensemble.awaitLeader()).isNotSameAs(crashed);
        awaitStepsByEveryWorker();
        workloads.values().forEach(Workload::stop);
        for (Workload workload : workloads.values()) {
            eventually().failFast(workload::checkHealth)
                    .until(() -> !workload.journal().events("all", "stopped").isEmpty());
        }
        inspector = clients.open(1);
    }

    @AfterAll
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @ParameterizedTest
    @CsvSource({"CURATOR, lock", "CURATOR, leader", "KAZOO, lock", "KAZOO, leader", "C, lock"})
    void oneHolderAtATime(Library library, String recipe) {
        List<Event> events = journal(library).events(recipe, "enter", "exit");

        assertThat(events).hasSizeGreaterThanOrEqualTo(4 * STEPS * SERVERS);
        for (int turn = 0; turn < events.size(); turn += 2) {
            String holder = events.get(turn).worker();
            assertThat(events.subList(turn, turn + 2)).extracting(event -> event.worker() + " " + event.kind())
                    .containsExactly(holder + " enter", holder + " exit");
        }
    }

    @ParameterizedTest
    @EnumSource
    void counterHoldsEverySuccessfulIncrementOnce(Library library) throws Exception {
        List<Long> reached = journal(library).values("counter", "reached").stream().map(Long::valueOf).toList();
        long unanswered = journal(library).events("counter", "fail").size();
        long total = library.decodeCounter(inspector.getData().forPath(library.path("counter")));

        assertThat(reached).doesNotHaveDuplicates().allSatisfy(value -> assertThat(value).isBetween(1L, total));
        assertThat(total).isBetween((long) reached.size(), reached.size() + unanswered);
    }

    @ParameterizedTest
    @EnumSource(names = {"CURATOR", "KAZOO"})
    void queueDeliversEveryItem(Library library) {
        Journal journal = journal(library);

        assertThat(journal.values("queue", "took")).containsAll(journal.values("queue", "put"));
    }

    @ParameterizedTest
    @EnumSource(names = {"CURATOR", "KAZOO"})
    void cacheConvergesOnTheTree(Library library) throws Exception {
        Journal journal = journal(library);
        var tree = new TreeSet<String>();
        for (String child : inspector.getChildren().forPath(library.path("cache"))) {
            tree.add(child + "=" + read(library.path("cache/" + child)));
        }

        assertThat(tree).hasSizeGreaterThanOrEqualTo(SERVERS);
        eventually().untilAsserted(
                () -> assertThat(journal.lastValue("cache", "view")).isEqualTo(String.join(",", tree)));
    }

    @ParameterizedTest
    @EnumSource(names = "C")
    void watchFollowsTheCounter(Library library) throws Exception {
        Journal journal = journal(library);
        String total = read(library.path("counter"));

        eventually().untilAsserted(() -> assertThat(journal.lastValue("counter", "view")).isEqualTo(total));
        assertThat(journal.values("counter", "view").stream().map(Long::valueOf).toList()).isSorted();
    }

    @ParameterizedTest
    @EnumSource
    void sessionsThatLostNothingKeepTheirEphemerals(Library library) throws Exception {
        List<String> sessions = journal(library).values("members", "session");
        List<String> owners = new ArrayList<>();
        for (String member : inspector.getChildren().forPath(library.path("members"))) {
            owners.add("" + inspector.checkExists().forPath(library.path("members/" + member)).getEphemeralOwner());
        }

        assertThat(owners).hasSize(SERVERS).containsExactlyInAnyOrderElementsOf(sessions);
    }

    String read(String path) throws Exception {
        return new String(inspector.getData().forPath(path), UTF_8);
    }

    Journal journal(Library library) {
        library.skipUnless(workloads.containsKey(library));
        workloads.get(library).checkHealth();
        return workloads.get(library).journal();
    }

    private void awaitStepsByEveryWorker() {
        Map<String, Long> before = stepsDone();
        eventually().failFast(() -> workloads.values().forEach(Workload::checkHealth)).untilAsserted(
                () -> assertThat(stepsDone()).allSatisfy((worker, steps) ->
                        assertThat(steps).as(worker).isGreaterThanOrEqualTo(before.get(worker) + STEPS)));
    }

    private Map<String, Long> stepsDone() {
        Map<String, Long> steps = new HashMap<>();
        workloads.forEach((library, workload) -> workload.recipes().forEach(recipe -> {
            for (int worker = 0; worker < SERVERS; worker++) {
                steps.put(library.path(recipe) + " " + worker, workload.journal().stepsDone(recipe, worker));
            }
        }));
        return steps;
    }

    /** Each is in the middle of a step, and in the same one as at the last look. */
    private void awaitEveryWorkerStuck() {
        int workers = stepsDone().size();
        var previous = new AtomicReference<List<Event>>();
        eventually().until(() -> {
            List<Event> open = workloads.values().stream().flatMap(workload -> workload.recipes().stream()
                    .flatMap(recipe -> workload.journal().openSteps(recipe).stream())).toList();
            return open.equals(previous.getAndSet(open)) && open.size() == workers;
        });
    }

    private <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }
}
