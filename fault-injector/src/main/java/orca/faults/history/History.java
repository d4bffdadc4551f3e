package orca.faults.history;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import orca.faults.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.MappingIterator;

/** Operations in the order of their completion, which within a session is the order in which it heard of them. */
public record History(List<Operation> operations) {
    public static History load(Path file) throws IOException {
        try (MappingIterator<Operation> lines = Json.MAPPER.readerFor(Operation.class).readValues(file.toFile())) {
            return new History(lines.readAll());
        } catch (JacksonException e) {
            throw new IOException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    public List<Operation> select(Predicate<Operation> wanted) {
        return operations.stream().filter(wanted).toList();
    }

    public List<Operation> ofKind(Kind kind) {
        return select(operation -> operation.kind() == kind);
    }

    /** One history for each register and each list. */
    public Collection<History> byPath() {
        return split(operation -> operation.kind().reads() || operation.kind().writes()
                || operation.kind() == Kind.EVENT, Operation::path);
    }

    public Collection<History> bySession() {
        // Session ids can repeat when a server loses its data.
        return split(operation -> operation.session() != 0, operation -> operation.client() + operation.session());
    }

    /** Whether its clients chose their levels, rather than used stock sessions. */
    public boolean hasLevels() {
        return operations.stream().anyMatch(operation -> !operation.level().isEmpty());
    }

    public boolean isOfList() {
        return operations.stream().anyMatch(operation -> operation.kind() == Kind.LIST || operation.kind() == Kind.ADD);
    }

    private Collection<History> split(Predicate<Operation> wanted, Function<Operation, String> key) {
        return operations.stream().filter(wanted).collect(Collectors.groupingBy(key, LinkedHashMap::new,
                Collectors.collectingAndThen(Collectors.toList(), History::new))).values();
    }
}
