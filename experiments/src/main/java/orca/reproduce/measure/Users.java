package orca.reproduce.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import orca.examples.Locations;
import orca.examples.Locations.Position;
import orca.examples.Retwis;
import orca.examples.Retwis.Post;
import orca.load.Outcome;
import orca.load.Sessions;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** The users of an example application, for one spell. Each request goes to a server picked at random. */
public final class Users {
    public static final String LOCATION = "location";
    public static final String RETWIS = "retwis";

    private static final int MOVERS = 2;
    private static final int ACCOUNTS_PER_LANE = 5;
    private static final int FOLLOWS = 3;
    private static final int POST_PERCENT = 30;

    private final Sessions sessions;
    private final int servers;
    private final int lanes;
    private final String root;
    private final SplittableRandom seeds;
    private final Freshness freshness = new Freshness();
    private final AtomicLong clock = new AtomicLong();

    private interface Request {
        void make(ZooKeeper session, int lane, RandomGenerator random) throws KeeperException, InterruptedException;
    }

    /** Takes a session on each server for each lane. */
    Users(Sessions sessions, int servers, String root, long seed) {
        this.sessions = sessions;
        this.servers = servers;
        this.root = root;
        lanes = sessions.size() / servers;
        seeds = new SplittableRandom(seed);
    }

    /** Registers the users, and returns what each lane repeats. An author writes through one lane only. */
    List<Callable<Outcome>> of(String application) throws KeeperException, InterruptedException {
        Request request = application.equals(RETWIS) ? retwis() : location();
        return IntStream.range(0, lanes).<Callable<Outcome>>mapToObj(lane -> {
            RandomGenerator random = seeds.split();
            return () -> {
                request.make(sessions.get(lane * servers + random.nextInt(servers)), lane, random);
                return Outcome.OK;
            };
        }).toList();
    }

    Map<String, Double> freshness() {
        return freshness.counts();
    }

    /** Whether a page of a timeline leaves out a post that is too new to have dropped off its end. */
    static boolean misses(List<Post> page, long time) {
        return page.stream().noneMatch(post -> post.time() == time)
                && (page.size() < Retwis.PAGE || time > page.getLast().time());
    }

    private Request location() throws KeeperException, InterruptedException {
        var locations = new Locations(root);
        for (int mover = 0; mover < MOVERS; mover++) {
            locations.register(sessions.get(0), name(mover), new Position(0, 0, 0));
        }
        return (session, lane, random) -> {
            if (lane < MOVERS) {
                var now = new Position(clock.incrementAndGet(), random.nextDouble(-90, 90),
                        random.nextDouble(-180, 180));
                locations.report(session, name(lane), now);
                freshness.acknowledged(name(lane), now.time());
            } else {
                String mover = name(random.nextInt(MOVERS));
                Freshness.Before before = freshness.begin(List.of(mover));
                Position seen = locations.locate(session, mover);
                freshness.end(before, Map.of(mover, seen.time()), time -> time > seen.time());
            }
        };
    }

    private Request retwis() throws KeeperException, InterruptedException {
        var retwis = new Retwis(root);
        int accounts = lanes * ACCOUNTS_PER_LANE;
        var follows = new ArrayList<List<String>>();
        for (int account = 0; account < accounts; account++) {
            retwis.register(sessions.get(0), name(account));
            follows.add(seeds.ints(0, accounts).distinct().limit(FOLLOWS).mapToObj(Users::name).toList());
            for (String author : follows.get(account)) {
                retwis.follow(sessions.get(0), name(account), author);
            }
        }
        return (session, lane, random) -> {
            int account = lane * ACCOUNTS_PER_LANE + random.nextInt(ACCOUNTS_PER_LANE);
            if (random.nextInt(100) < POST_PERCENT) {
                long time = clock.incrementAndGet();
                retwis.post(session, new Post(name(account), time, "Post number " + time));
                freshness.acknowledged(name(account), time);
            } else {
                Freshness.Before before = freshness.begin(follows.get(account));
                List<Post> page = retwis.timeline(session, name(account));
                freshness.end(before, page.stream().collect(Collectors.toMap(Post::author, Post::time, Math::max)),
                        time -> misses(page, time));
            }
        };
    }

    private static String name(int user) {
        return "user" + user;
    }
}
