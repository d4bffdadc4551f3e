package orca.reproduce.model;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Map;
import java.util.stream.Stream;
import orca.compare.Machine;
import orca.compare.Plan;
import orca.compare.Sample;
import orca.faults.ensemble.Commands;
import orca.faults.ensemble.EnsembleException;
import orca.text.Text;

/**
 * Where, when and with what code one invocation measured.
 *
 * @param fsyncMillis the median, on the disk of the local servers, with nothing added
 * @param remotes connect strings by system
 */
public record Origin(String started, String machine, String commit, double fsyncMillis, Map<String, String> remotes) {
    private static final int FSYNCS = 21;

    public static Origin current(Map<String, String> remotes) throws IOException {
        Machine machine = Machine.current();
        return new Origin(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                Text.format("%s, %s, %.0f GB", processor(), machine, machine.memoryMegabytes() / 1024.0),
                checkedOut(), timeFsync(), remotes);
    }

    private static String processor() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip()).findFirst().orElse("unnamed CPU");
        } catch (IOException notLinux) {
            return "unnamed CPU";
        }
    }

    private static String checkedOut() {
        try {
            return Commands.run("git", "-C", System.getProperty("orca.root", "."), "describe", "--always", "--dirty",
                    "--abbrev=12", "--exclude=*");
        } catch (EnsembleException notACheckout) {
            return "unknown";
        }
    }

    private static double timeFsync() throws IOException {
        var millis = new ArrayList<Double>();
        try (var file = FileChannel.open(Files.createTempFile("orca-fsync", null), WRITE, DELETE_ON_CLOSE)) {
            while (millis.size() < FSYNCS) {
                file.write(ByteBuffer.allocate(Plan.VALUE_BYTES), 0);
                long startNanos = System.nanoTime();
                file.force(false);
                millis.add((System.nanoTime() - startNanos) / 1e6);
            }
        }
        return new Sample(millis).median();
    }
}
