package orca.server.config;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Typed access to keys. A value that does not fit throws, naming the key, the value and what is allowed. */
record Values(Map<String, String> map) {
    static final int MAX_PORT = 65_535;

    Optional<String> text(String key) {
        return Optional.ofNullable(map.get(key));
    }

    Optional<Integer> number(String key, int least, int most) {
        return text(key).map(value -> parse(value).filter(number -> number >= least && number <= most)
                .orElseThrow(() -> invalid(key, "a whole number from " + least + " to " + most)).intValue());
    }

    Optional<Integer> port(String key) {
        return number(key, 1, MAX_PORT);
    }

    boolean flag(String key, boolean otherwise) {
        return choice(key, List.of("true", "false")).map(Boolean::parseBoolean).orElse(otherwise);
    }

    /** The choice that the value names, in any case. */
    Optional<String> choice(String key, Collection<String> choices) {
        return text(key).map(value -> choices.stream().filter(value::equalsIgnoreCase).findFirst()
                .orElseThrow(() -> invalid(key, String.join(", ", choices))));
    }

    /** Empty for an absent key. */
    List<String> list(String key) {
        return text(key).stream().flatMap(value -> List.of(value.split(",")).stream()).map(String::strip)
                .filter(item -> !item.isEmpty()).toList();
    }

    IllegalArgumentException invalid(String key, String allowed) {
        return new IllegalArgumentException("Invalid " + key + "=" + map.get(key) + "; allowed: " + allowed);
    }

    static Optional<Long> parse(String text) {
        try {
            return Optional.of(Long.parseLong(text));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }
}
