import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Makes the fork's source tree from the pinned upstream release and the patches, and patches from such a tree. */
public final class Fork {
    private static final String SOURCES_SHA_256 = "eb381040dcc755fe6db7dae4c57300550263b18aa4d316ea5d261d15cc764c5f";
    private static final String JUTE_WILDCARD = "import org.apache.jute.*;";
    private static final String NO_REASON = "Say here why this patch exists.";

    private final Path module;
    private final Path patches;

    private Fork(Path module) {
        this.module = module;
        patches = module.resolve("patches");
    }

    public static void main(String[] args) throws IOException, InterruptedException, NoSuchAlgorithmException {
        Fork fork = new Fork(Path.of(args[1]).toAbsolutePath());
        try {
            switch (args[0]) {
                case "generate" -> fork.generate();
                case "edit" -> fork.edit();
                case "save" -> fork.save();
                default -> throw new IllegalStateException("Unknown command " + args[0]);
            }
        } catch (IllegalStateException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    /** Leaves an up-to-date tree alone, so that it is not compiled again. */
    private void generate() throws IOException, InterruptedException, NoSuchAlgorithmException {
        MessageDigest inputs = MessageDigest.getInstance("SHA-256");
        for (Path input : Stream.concat(list(patches).stream(), list(module.resolve("fork")).stream()).toList()) {
            inputs.update(Files.readAllBytes(input));
        }
        Path tree = module.resolve("target/fork");
        Path stamp = tree.resolve(HexFormat.of().formatHex(inputs.digest()) + ".stamp");
        if (!Files.exists(stamp)) {
            unpack(tree);
            patch(tree);
            delete(tree.resolve(".git"));
            Files.createFile(stamp);
        }
    }

    private void edit() throws IOException, InterruptedException, NoSuchAlgorithmException {
        Path tree = module.resolve("upstream");
        if (Files.exists(tree)) {
            throw new IllegalStateException(tree + " exists and may hold unsaved edits. Delete it to start afresh.");
        }
        unpack(tree);
        git(tree, "add", "--all");
        patch(tree);
        System.out.println("Edit " + tree + ", then run: bin/fork save");
    }

    private void save() throws IOException, InterruptedException {
        Path tree = module.resolve("upstream");
        if (!Files.exists(tree)) {
            throw new IllegalStateException("There is no tree to save. First run: bin/fork edit");
        }
        Map<Path, String> saved = new HashMap<>();
        for (String file : git(tree, "diff", "--name-only").lines().toList()) {
            Path patch = patches.resolve(Path.of(file).getFileName().toString().replace(".java", ".patch"));
            String diff = git(tree, "diff", "--unified=0", "--no-color", "--no-ext-diff", "--src-prefix=a/",
                    "--dst-prefix=b/", "--", file);
            String reason = Files.exists(patch) ? reason(patch) : NO_REASON;
            String hunks = diff.substring(diff.indexOf("--- a/")).replaceAll("(?m)^(@@ [^@]+ @@).*$", "$1");
            saved.put(patch, reason + "\n\n" + hunks);
            if (reason.equals(NO_REASON)) {
                System.out.println("New patch, which needs its reason at the top: " + patch);
            }
        }
        for (Path old : list(patches)) {
            Files.delete(old);
        }
        for (Map.Entry<Path, String> patch : saved.entrySet()) {
            Files.writeString(patch.getKey(), patch.getValue());
        }
    }

    private void unpack(Path tree) throws IOException, InterruptedException, NoSuchAlgorithmException {
        Path jar = module.resolve("target/upstream/zookeeper-sources.jar");
        String sum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(jar)));
        if (!sum.equals(SOURCES_SHA_256)) {
            throw new IllegalStateException(jar + " has SHA-256 " + sum + ", not " + SOURCES_SHA_256);
        }
        List<String> excluded = Files.readAllLines(module.resolve("fork/excluded.txt")).stream()
                .filter(line -> line.startsWith("org/")).toList();
        delete(tree);
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().endsWith(".java") && excluded.stream().noneMatch(entry.getName()::startsWith)) {
                    String source = new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8);
                    Path file = tree.resolve(entry.getName());
                    Files.createDirectories(file.getParent());
                    // Since Java 16 the wildcard leaves Record ambiguous with java.lang.Record.
                    Files.writeString(file,
                            source.replace(JUTE_WILDCARD, JUTE_WILDCARD + " import org.apache.jute.Record;"));
                }
            }
        }
        // Inside another repository, git apply would silently skip these files.
        git(tree, "init", "--quiet");
    }

    private void patch(Path tree) throws IOException, InterruptedException {
        for (Path patch : list(patches)) {
            if (reason(patch).isEmpty() || reason(patch).equals(NO_REASON)) {
                throw new IllegalStateException(patch + " must begin by saying why it exists");
            }
            git(tree, "apply", "--unidiff-zero", "--whitespace=nowarn", patch.toString());
        }
    }

    private static String reason(Path patch) throws IOException {
        return Files.readString(patch).split("(?m)^--- a/", 2)[0].strip();
    }

    private static String git(Path tree, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("git", "-c", "core.autocrlf=false"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(tree.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException("Failed: " + String.join(" ", command));
        }
        return output;
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }

    private static void delete(Path directory) throws IOException {
        if (Files.exists(directory)) {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
