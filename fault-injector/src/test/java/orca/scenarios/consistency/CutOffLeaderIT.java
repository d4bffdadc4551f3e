package orca.scenarios.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import orca.faults.ensemble.Server;
import org.junit.jupiter.api.Test;

/**
 * A leader that has lost its quorum but not yet its authority holds writes that no quorum has. A follower and an
 * observer are cut off with it, and clients try every route at each of the three.
 */
class CutOffLeaderIT {
    private static final int LEASE_MS = 60_000;

    private interface Claim {
        void check(Cut cut) throws Exception;
    }

    @Test
    void orcaRevealsAnUnreplicatedWriteByNoRoute() throws Exception {
        atEveryVantage("orca", cut -> {
            awaitRevealed(cut, Routes.blindWrites());
            assertThat(Scenarios.result(cut.bystander.startRead(Routes.SETTLED))).isEqualTo("old");
            assertThat(cut.bystander.lastZxid()).as("reply header").isLessThanOrEqualTo(cut.durableIndex);
            assertHeld(cut, concat(Routes.all(), Routes.durablePaths()));
        });
    }

    @Test
    void weakRevealsItByEveryRouteButADurablePath() throws Exception {
        atEveryVantage("weak", cut -> {
            awaitRevealed(cut, concat(Routes.blindWrites(), Routes.all()));
            cut.bystander.read(Routes.SETTLED);
            assertThat(cut.bystander.lastZxid()).as("reply header").isGreaterThan(cut.durableIndex);
            assertHeld(cut, Routes.durablePaths());
        });
    }

    private static void atEveryVantage(String mode, Claim duringTheCut) throws Exception {
        try (var ensemble = Scenarios.ensemble(mode, LEASE_MS).voters(4).observers(1)
                .config("orca.durablePaths", Routes.DURABLE_PREFIX).config("extendedTypesEnabled", "true").start()) {
            List<Server> side = List.of(ensemble.awaitLeader(), ensemble.followers().get(0), ensemble.server(5));
            try (var session = Session.open(side.get(0))) {
                session.add(Routes.DURABLE_PREFIX);
                session.add(Routes.SETTLED);
            }
            for (Server vantage : side) {
                Scenarios.awaitLease(vantage);
                List<Route> routes = concat(concat(Routes.blindWrites(), Routes.durablePaths()), Routes.all());
                try (var cut = new Cut(ensemble, side, vantage, routes)) {
                    duringTheCut.check(cut);

                    cut.heal();
                    awaitRevealed(cut, routes);
                }
            }
        }
    }

    private static void awaitRevealed(Cut cut, List<Route> routes) {
        Scenarios.eventually().untilAsserted(() -> assertThat(cut.otherThan("revealed", routes)).isEmpty());
    }

    private static void assertHeld(Cut cut, List<Route> routes) {
        Scenarios.throughoutAWhile(() -> assertThat(cut.otherThan("held", routes)).isEmpty());
    }

    private static List<Route> concat(List<Route> first, List<Route> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
