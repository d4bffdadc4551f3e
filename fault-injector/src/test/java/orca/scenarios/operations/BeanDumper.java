package orca.scenarios.operations;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** A Java agent that keeps a server's JMX attributes in a file. The JDK's own agent would listen on every interface. */
public final class BeanDumper implements Runnable {
    private static final long PERIOD_MILLIS = 300;

    private final Path file;

    private BeanDumper(Path file) {
        this.file = file;
    }

    /** The JVM option that has lines of {@code bean attribute=value} written to the file. */
    static String option(Path file) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", BeanDumper.class.getName());
        String name = BeanDumper.class.getName().replace('.', '/') + ".class";
        Path jar = Path.of(file + ".jar");
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = Objects.requireNonNull(BeanDumper.class.getResourceAsStream("/" + name))) {
            out.putNextEntry(new JarEntry(name));
            code.transferTo(out);
        }
        return "-javaagent:" + jar + "=" + file;
    }

    public static void premain(String file) {
        Thread thread = new Thread(new BeanDumper(Path.of(file)));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        try {
            while (true) {
                Files.move(Files.write(Path.of(file + ".next"), lines()), file, StandardCopyOption.ATOMIC_MOVE);
                Thread.sleep(PERIOD_MILLIS);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<String> lines() {
        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        List<String> lines = new ArrayList<>();
        try {
            for (ObjectName bean : beans.queryNames(new ObjectName("org.apache.ZooKeeperService:*"), null)) {
                for (MBeanAttributeInfo attribute : beans.getMBeanInfo(bean).getAttributes()) {
                    lines.add(bean + " " + attribute.getName() + "=" + beans.getAttribute(bean, attribute.getName()));
                }
            }
        } catch (JMException | JMRuntimeException e) {
            lines.add("unreadable " + e);
        }
        return lines;
    }
}
