package orca.server.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The servers of an ensemble, with their groups and weights. It is fixed for the life of the process. */
public final class Membership {
    private static final String DYNAMIC_FILE = "dynamicConfigFile";

    private final NavigableMap<Long, Member> members = new TreeMap<>();
    private final NavigableMap<Long, List<Long>> groups = new TreeMap<>();
    private final NavigableMap<Long, Integer> weights = new TreeMap<>();
    private long self;

    private Membership() {}

    static Membership none() {
        return new Membership();
    }

    /** Reads the lines of zoo.cfg or of its {@code dynamicConfigFile}, and for an ensemble, {@code myid}. */
    static Membership read(Values config, Path dataDir, Consumer<String> warnings) {
        Values lines = config.text(DYNAMIC_FILE).map(file -> dynamic(config, Path.of(file), warnings)).orElse(config);
        Membership membership = new Membership();
        lines.map().keySet().stream().filter(Membership::isKey).forEach(key -> membership.add(lines, key));
        if (membership.isEnsemble()) {
            membership.checkServers(lines);
            membership.checkGroups(warnings);
            membership.readSelf(dataDir.resolve("myid"));
        } else if (membership.own().filter(Member::observer).isPresent()) {
            throw new IllegalArgumentException("The only server.N line is an observer, with no ensemble to observe");
        } else if (!config.flag("standaloneEnabled", true)) {
            // Such a server is meant to be a member. It runs alone only if it is the one member that is listed.
            if (membership.members.isEmpty()) {
                throw new IllegalArgumentException("standaloneEnabled=false needs a server.N line for this server");
            }
            membership.readSelf(dataDir.resolve("myid"));
        }
        return membership;
    }

    static boolean isKey(String key) {
        return key.matches("(server|group|weight)\\.[0-9]{1,18}");
    }

    /** One server line alone means a standalone server, as it does upstream. */
    public boolean isEnsemble() {
        return members.size() > 1;
    }

    /** This server's id in an ensemble. */
    public long self() {
        return self;
    }

    /** What ZooKeeper 3.9 keeps in {@code /zookeeper/config}: nothing for a standalone server. */
    public String text() {
        return !isEnsemble() ? "" : lines(Member::toString).entrySet().stream()
                .map(line -> line.getKey() + "=" + line.getValue() + "\n").collect(Collectors.joining()) + "version=0";
    }

    /** The keys for upstream's parser. */
    Map<String, String> upstreamKeys() {
        return isEnsemble() ? lines(Member::withoutClient) : Map.of();
    }

    Optional<Member> own() {
        return isEnsemble() ? Optional.ofNullable(members.get(self)) : members.values().stream().findFirst();
    }

    private Map<String, String> lines(Function<Member, String> format) {
        Map<String, String> lines = new LinkedHashMap<>();
        members.forEach((id, member) -> lines.put("server." + id, format.apply(member)));
        groups.forEach((id, group) ->
                lines.put("group." + id, group.stream().map(String::valueOf).collect(Collectors.joining(":"))));
        weights.forEach((id, weight) -> lines.put("weight." + id, weight.toString()));
        return lines;
    }

    private static Values dynamic(Values config, Path file, Consumer<String> warnings) {
        config.map().keySet().stream().filter(Membership::isKey).findFirst().ifPresent(key -> {
            throw new IllegalArgumentException(key + " and " + DYNAMIC_FILE + " both give the membership; keep one");
        });
        Map<String, String> lines = ConfigFiles.properties(file, warnings);
        for (String key : lines.keySet()) {
            if (!isKey(key) && !key.equals("version")) {
                throw new IllegalArgumentException("Unknown key " + key + " in " + file
                        + "; allowed: server.N, group.N, weight.N");
            }
        }
        if (lines.keySet().stream().noneMatch(key -> key.startsWith("server."))) {
            throw config.invalid(DYNAMIC_FILE, "a file with server.N lines");
        }
        return new Values(lines);
    }

    private void add(Values lines, String key) {
        long id = Long.parseLong(key.substring(key.indexOf('.') + 1));
        if (key.startsWith("server.")) {
            if (members.put(id, Member.parse(lines, key)) != null) {
                throw new IllegalArgumentException("Server " + id + " has two lines; one is " + key);
            }
        } else if (key.startsWith("weight.")) {
            weights.put(id, lines.number(key, 0, Integer.MAX_VALUE).orElseThrow());
        } else {
            groups.put(id, List.of(lines.text(key).orElseThrow().split(":")).stream().map(each -> Values
                    .parse(each.strip()).orElseThrow(() -> lines.invalid(key, "server ids, such as 1:2:3"))).toList());
        }
    }

    private void checkServers(Values lines) {
        Map<Address, Long> owners = new HashMap<>();
        members.forEach((id, member) -> {
            if (member.electionPort().isEmpty()) {
                throw lines.invalid("server." + id, Member.FORM);
            }
            Long other = owners.put(member.quorum(), id);
            if (other != null) {
                throw new IllegalArgumentException("server." + other + " and server." + id + " are both at "
                        + member.quorum());
            }
        });
    }

    private void checkGroups(Consumer<String> warnings) {
        if (groups.isEmpty()) {
            weights.keySet().forEach(id -> warnings.accept("Ignoring weight." + id + ", since there is no group.N"));
            weights.clear();
            return;
        }
        List<Long> voters = members.entrySet().stream().filter(entry -> !entry.getValue().observer())
                .map(Map.Entry::getKey).toList();
        List<Long> grouped = new ArrayList<>();
        groups.values().forEach(grouped::addAll);
        if (!grouped.stream().sorted().toList().equals(voters)) {
            throw new IllegalArgumentException("The group.N lines name the servers " + grouped
                    + "; they must name each of the voters " + voters + " once");
        }
        voters.forEach(id -> weights.putIfAbsent(id, 1));
        for (long id : weights.keySet()) {
            if (!voters.contains(id)) {
                throw new IllegalArgumentException("weight." + id + " names none of the voters " + voters);
            }
        }
        if (weights.values().stream().allMatch(weight -> weight == 0)) {
            throw new IllegalArgumentException("Every weight.N is 0, so there could never be a quorum");
        }
    }

    private void readSelf(Path file) {
        String text = ConfigFiles.strip(ConfigFiles.strip(ConfigFiles.text(file)).lines().findFirst().orElse(""));
        self = Values.parse(text).filter(members::containsKey).orElseThrow(() -> new IllegalArgumentException(
                file + " holds \"" + text + "\"; allowed: the N of a server.N line, one of " + members.keySet()));
    }
}
