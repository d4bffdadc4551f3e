package orca.wide;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import orca.faults.ensemble.Commands;
import orca.faults.ensemble.EnsembleException;
import orca.load.LoadException;
import orca.text.Text;

/** Load from Python's client, in processes of its own. */
final class Kazoo {
    private static final String SCRIPT = "kazoo_load.py";

    private Kazoo() {}

    static Optional<String> obstacle() {
        try {
            Commands.run("python3", "-c", "import kazoo");
            return Optional.empty();
        } catch (EnsembleException missing) {
            return Optional.of("python3 cannot import kazoo");
        }
    }

    static List<Reading> measure(Rig rig, Duration duration) {
        Path script = rig.trial().ensemble().directory().resolve(SCRIPT);
        try (InputStream source = Objects.requireNonNull(Kazoo.class.getResourceAsStream(SCRIPT))) {
            Files.copy(source, script, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw new LoadException("Cannot write " + script, e);
        }
        String output = Commands.run("python3", script.toString(), String.join(",", rig.trial().addresses()),
                "" + WidePlan.SESSIONS, rig.records().root(), "" + rig.records().value().length,
                Text.seconds(duration));
        try {
            return List.of(new Reading(Reading.Unit.OPERATIONS,
                    Double.parseDouble(output.substring(output.lastIndexOf('\n') + 1))));
        } catch (NumberFormatException e) {
            throw new LoadException("kazoo's load ended with no figure: " + output);
        }
    }
}
