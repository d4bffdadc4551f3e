package orca.upstream;

import static org.apache.zookeeper.server.ServerCnxnFactory.ZOOKEEPER_SERVER_CNXN_FACTORY;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import orca.upstream.Result.Pipeline;
import org.apache.log4j.Logger;
import org.apache.log4j.spi.LoggingEvent;
import org.apache.log4j.varia.NullAppender;
import org.apache.zookeeper.server.NettyServerCnxnFactory;
import org.apache.zookeeper.server.UpstreamFactories;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Puts the listed tests on upstream's classes, and records from the log which pipeline each test really started. */
public final class PipelineListener extends RunListener {
    /** What these tests ask for in a way that ORCA does not see: through a setter, or after the server's start. */
    private static final Map<String, Map<String, String>> PROPERTIES = Map.of(
            "server.CRCTest", Map.of("zookeeper.snapCount", "150"),
            "server.PurgeTxnTest#testPurge", Map.of("zookeeper.snapCount", "100"),
            "test.BufferSizeTest", Map.of("jute.maxbuffer", "100"));

    private final List<String> listed = Files.readAllLines(Result.MODULE.resolve("on-upstream-classes.txt"));
    private final Set<Pipeline> started = ConcurrentHashMap.newKeySet();
    private volatile boolean onUpstream;
    private boolean passed;

    public PipelineListener() throws IOException {
        // A view, because some tests name a factory themselves, after they have started.
        Properties view = new Properties() {
            @Override
            public String getProperty(String key) {
                String value = super.getProperty(key);
                return onUpstream && key.equals(ZOOKEEPER_SERVER_CNXN_FACTORY) ? upstreamFactory(value) : value;
            }
        };
        view.putAll(System.getProperties());
        System.setProperties(view);
        watch("orca.server.role.Term", "Serving as", Pipeline.ORCA);
        watch("org.apache.zookeeper.server.NIOServerCnxnFactory", "binding to port", Pipeline.UPSTREAM);
        watch("org.apache.zookeeper.server.NettyServerCnxnFactory", "binding to port", Pipeline.UPSTREAM);
    }

    @Override
    public void testStarted(Description test) {
        onUpstream = listed.contains(className(test)) || listed.contains(name(test));
        properties(test).forEach(System::setProperty);
        passed = true;
        started.clear();
        started.add(Pipeline.NONE);
    }

    @Override
    public void testFailure(Failure failure) {
        passed = false;
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        passed = false;
    }

    @Override
    public void testFinished(Description test) throws IOException {
        properties(test).keySet().forEach(System::clearProperty);
        if (onUpstream) {
            // A test that restores what it read through the view would pass it on to the next.
            System.clearProperty(ZOOKEEPER_SERVER_CNXN_FACTORY);
        }
        if (passed) {
            new Result(Collections.max(started), name(test)).append();
        }
    }

    private void watch(String logger, String message, Pipeline pipeline) {
        Logger.getLogger(logger).addAppender(new NullAppender() {
            @Override
            public void doAppend(LoggingEvent event) {
                if (event.getRenderedMessage().startsWith(message)) {
                    started.add(pipeline);
                }
            }
        });
    }

    private static Map<String, String> properties(Description test) {
        return PROPERTIES.getOrDefault(name(test), PROPERTIES.getOrDefault(className(test), Map.of()));
    }

    private static String upstreamFactory(String named) {
        boolean netty = NettyServerCnxnFactory.class.getName().equals(named);
        return (netty ? UpstreamFactories.Netty3.class : UpstreamFactories.Nio.class).getName();
    }

    private static String className(Description test) {
        return test.getClassName().replace("org.apache.zookeeper.", "");
    }

    private static String name(Description test) {
        return className(test) + "#" + test.getMethodName();
    }
}
