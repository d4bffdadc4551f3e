package orca.reproduce.measure;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import orca.faults.ensemble.FourLetterWords;
import orca.faults.ensemble.Mntr;
import orca.faults.ensemble.Role;
import orca.load.LoadException;
import orca.text.Table;
import orca.text.Text;
import org.apache.zookeeper.client.ConnectStringParser;

/** What each server of an ensemble says of itself, by its {@code host:port}. */
record Survey(Map<String, Mntr> answers) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    static Survey of(List<String> servers) {
        var answers = new LinkedHashMap<String, Mntr>();
        servers.forEach(server -> answers.put(server, mntr(server)));
        return new Survey(answers);
    }

    static Mntr mntr(String server) {
        String reply = ask(server, "mntr");
        Mntr mntr = Mntr.parse(reply);
        if (mntr.role() == Role.NOT_SERVING) {
            throw new LoadException(server + " is not serving, or does not allow mntr. It says: "
                    + Table.escape(Text.format("%.120s", reply.strip())));
        }
        return mntr;
    }

    static String ask(String server, String word) {
        InetSocketAddress address = new ConnectStringParser(server).getServerAddresses().get(0);
        try {
            return FourLetterWords.send(address.getHostString(), address.getPort(), word, TIMEOUT);
        } catch (IOException e) {
            throw new LoadException(server + " did not answer " + word, e);
        }
    }

    static boolean holdsLease(Mntr mntr) {
        return mntr.number("zk_orca_lease_held").orElse(0) == 1;
    }

    String leader() {
        List<String> leaders = those(mntr -> mntr.role() == Role.LEADER);
        if (leaders.size() != 1) {
            throw new LoadException(String.join(",", answers.keySet()) + " has " + leaders.size()
                    + " leaders. Name every server of one ensemble of at least three.");
        }
        return leaders.get(0);
    }

    /** Clients that were spread over a part of an ensemble would not be the experiment's. */
    void requireWhole() {
        long followers = Objects.requireNonNull(answers.get(leader())).number("zk_synced_followers").orElse(0);
        if (followers != answers.size() - 1) {
            throw new LoadException("The leader of " + String.join(",", answers.keySet()) + " has "
                    + Text.count(followers, "follower") + ". Name every voter once, and nothing else.");
        }
    }

    /** The leader comes last, so that it has the same share of the clients in every system. */
    List<String> those(Predicate<Mntr> wanted) {
        return answers.entrySet().stream().filter(answer -> wanted.test(answer.getValue()))
                .sorted(Comparator.comparing(answer -> answer.getValue().role() == Role.LEADER))
                .map(Map.Entry::getKey).toList();
    }

    long sum(String counter) {
        return answers.values().stream().mapToLong(mntr -> mntr.number(counter).orElse(0)).sum();
    }

    long atLeader(String counter) {
        return Objects.requireNonNull(answers.get(leader())).number(counter).orElse(0);
    }
}
