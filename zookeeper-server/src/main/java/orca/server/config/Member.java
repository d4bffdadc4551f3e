package orca.server.config;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One {@code server.N} line. */
record Member(Address quorum, Optional<Integer> electionPort, boolean observer, Optional<Address> client) {
    static final List<String> TYPES = List.of("participant", "observer");

    private static final Pattern LINE = Pattern.compile("(?<host>" + Address.HOST + "):(?<quorum>\\d{1,5})"
            + "(:(?<election>\\d{1,5})(:(?<type>participant|observer))?)?"
            + "(\\s*;\\s*((?<clientHost>" + Address.HOST + "):)?(?<client>\\d{1,5}))?", Pattern.CASE_INSENSITIVE);
    static final String FORM = "host:quorumPort:electionPort[:participant|:observer][;[clientHost:]clientPort]";

    static Member parse(Values values, String key) {
        Matcher line = LINE.matcher(values.text(key).orElseThrow());
        if (!line.matches()) {
            throw values.invalid(key, FORM);
        }
        for (String group : List.of("quorum", "election", "client")) {
            if (port(line, group).filter(port -> port < 1 || port > Values.MAX_PORT).isPresent()) {
                throw values.invalid(key, "ports from 1 to " + Values.MAX_PORT);
            }
        }
        if (port(line, "quorum").equals(port(line, "election"))) {
            throw values.invalid(key, "different ports for quorum and election");
        }
        String clientHost = Objects.requireNonNullElse(line.group("clientHost"), Address.ANY_HOST);
        return new Member(new Address(line.group("host"), port(line, "quorum").orElseThrow()), port(line, "election"),
                "observer".equalsIgnoreCase(line.group("type")),
                port(line, "client").map(port -> new Address(clientHost, port)));
    }

    /** The line as 3.4 reads it. */
    String withoutClient() {
        return quorum + electionPort.map(port -> ":" + port + (observer ? ":observer" : ":participant")).orElse("");
    }

    @Override
    public String toString() {
        return withoutClient() + client.map(address -> ";" + address).orElse("");
    }

    private static Optional<Integer> port(Matcher line, String group) {
        return Optional.ofNullable(line.group(group)).map(Integer::valueOf);
    }
}
