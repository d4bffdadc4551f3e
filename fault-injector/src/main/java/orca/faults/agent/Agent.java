package orca.faults.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** A Java agent that puts a faulty clock and disk under an unmodified server. */
public final class Agent {
    static final String CONTROLS_PROPERTY = "orca.faults.controls";
    static final String DATA_PROPERTY = "orca.faults.data";
    static final String IMAGE_PROPERTY = "orca.faults.image";

    private static final String SYNCS_ONLY = "syncs-only";

    private Agent() {}

    public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new CallSites(SYNCS_ONLY.equals(arguments)));
    }

    /** Writes a jar that points at the agent's classes, and returns the JVM options that load it. */
    public static List<String> install(Path jar, Path controls) throws IOException {
        return install(jar, controls, "");
    }

    /** Leaves the clock and all writes alone, so that a server runs at full speed until its fsyncs are delayed. */
    public static List<String> installForSyncsOnly(Path jar, Path controls) throws IOException {
        return install(jar, controls, "=" + SYNCS_ONLY);
    }

    private static List<String> install(Path jar, Path controls, String arguments) throws IOException {
        var manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.CLASS_PATH, origin(Agent.class) + " " + origin(ClassReader.class));
        attributes.putValue("Premain-Class", Agent.class.getName());
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return List.of("-javaagent:" + jar + arguments, "-D" + CONTROLS_PROPERTY + "=" + controls,
                "--add-opens=java.base/java.io=ALL-UNNAMED", "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");
    }

    /** Further JVM options, with which the agent keeps a {@link SyncedImage} of a directory. */
    public static List<String> tracking(Path data, Path image) {
        return List.of("-D" + DATA_PROPERTY + "=" + data, "-D" + IMAGE_PROPERTY + "=" + image);
    }

    private static URL origin(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
