package orca.client;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Picks a server: one of the newest epoch, that answers promptly, that suits the request, and then the nearest. */
final class Router {
    /** Servers this much further than the nearest, or a quarter further, count as near as it and share its load. */
    private static final long SAME_PLACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final List<Link> links;

    Router(List<Link> links) {
        this.links = links;
    }

    /** The connected servers, but for those given, that are most likely to answer at all. */
    List<Link.Ready> candidates(Collection<Link> excluded) {
        List<Link.Ready> all = new ArrayList<>(links.size());
        long epoch = 0;
        for (Link link : links) {
            Link.Ready ready = link.ready();
            if (ready != null && !excluded.contains(link)) {
                all.add(ready);
                epoch = Math.max(epoch, ready.status().epoch());
            }
        }
        long newestEpoch = epoch;
        long nowNanos = System.nanoTime();
        return prefer(prefer(all, each -> each.status().epoch() == newestEpoch),
                each -> each.status().inContact() && !each.link().isOverdue(nowNanos));
    }

    /** Those that pass the test, or all if none does. */
    static List<Link.Ready> prefer(List<Link.Ready> servers, Predicate<Link.Ready> test) {
        List<Link.Ready> passed = new ArrayList<>(servers);
        passed.removeIf(test.negate());
        return passed.isEmpty() ? servers : passed;
    }

    static List<Link.Ready> nearest(List<Link.Ready> servers) {
        long shortest = Long.MAX_VALUE;
        for (Link.Ready server : servers) {
            shortest = Math.min(shortest, server.link().distance.nanos());
        }
        long limit = shortest + Math.max(SAME_PLACE_NANOS, shortest / 4);
        return prefer(servers, each -> each.link().distance.nanos() <= limit);
    }

    static Link.Ready any(List<Link.Ready> servers) {
        return servers.get(ThreadLocalRandom.current().nextInt(servers.size()));
    }

    /** Notes who holds a write, and returns them with its leader, which a follower's list leaves out. */
    Set<Long> noteHolders(long version, long epoch, Set<Long> reported) {
        Set<Long> holders = new TreeSet<>(reported);
        for (Link link : links) {
            Link.Ready ready = link.ready();
            if (ready != null && ready.status().epoch() == epoch
                    && (ready.status().leads() || reported.contains(ready.status().id()))) {
                link.holds(version);
                holders.add(ready.status().id());
            }
        }
        return Collections.unmodifiableSet(holders);
    }

    /** Each server's state, for an error message. */
    String describe() {
        return links.stream().map(link -> link + ": " + (link.ready() != null ? "connected"
                : Objects.requireNonNullElse(link.refusal(), "not connected, for a reason in ZooKeeper's client log")))
                .collect(Collectors.joining("; "));
    }
}
