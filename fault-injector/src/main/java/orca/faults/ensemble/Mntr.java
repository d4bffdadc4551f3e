package orca.faults.ensemble;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A parsed reply to {@code mntr}. It has no values when the server is not serving. */
public record Mntr(Map<String, String> values) {
    public static Mntr parse(String reply) {
        var values = new LinkedHashMap<String, String>();
        reply.lines()
                .map(line -> line.split("\t", 2))
                .filter(fields -> fields.length == 2)
                .forEach(fields -> values.put(fields[0], fields[1].strip()));
        return new Mntr(Collections.unmodifiableMap(values));
    }

    public Role role() {
        String state = values.get("zk_server_state");
        return Arrays.stream(Role.values())
                .filter(role -> role.name().equalsIgnoreCase(state))
                .findFirst()
                .orElse(Role.NOT_SERVING);
    }

    public Optional<String> text(String key) {
        return Optional.ofNullable(values.get(key));
    }

    /** Empty if the key is absent or its value is not a whole number. */
    public OptionalLong number(String key) {
        try {
            return OptionalLong.of(Long.parseLong(values.getOrDefault(key, "")));
        } catch (NumberFormatException notWhole) {
            return OptionalLong.empty();
        }
    }
}
