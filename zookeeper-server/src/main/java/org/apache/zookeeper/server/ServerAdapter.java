package org.apache.zookeeper.server;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import javax.management.JMException;
import orca.server.role.Node;
import orca.server.role.SessionPasswords;
import orca.server.storage.Database;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.jmx.MBeanRegistry;
import org.apache.zookeeper.jmx.ZKMBeanInfo;
import org.apache.zookeeper.server.quorum.LearnerZooKeeperServer;
import org.apache.zookeeper.server.quorum.ProposalStats;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The context in which upstream's read path and authentication run, inline on the event loop. */
@NullMarked
public final class ServerAdapter extends ZooKeeperServer {
    private static final Logger LOG = LoggerFactory.getLogger(ServerAdapter.class);

    private final ZooKeeperServer stock;
    private final ProposalStats proposalStats = new ProposalStats();
    private final SessionPasswords passwords =
            new SessionPasswords(() -> ((Database) getZKDatabase()).tree(), super::generatePasswd);
    private final List<ZKMBeanInfo> beans = new ArrayList<>();
    private volatile LongConsumer sessionCloser = sessionId -> { };
    private volatile LongSupplier outstanding = () -> 0;

    /**
     * Stands in for the server that upstream made for a role.
     *
     * @param stock starts none of its own threads. It lends its configuration and name, and is what a program that
     *     embeds the server holds, so it shows this one's state and passes on what it is told to do
     */
    public ServerAdapter(ZooKeeperServer stock, ZKDatabase database, Node factory) {
        this.stock = stock;
        stock.setZKDatabase(database);
        stock.setServerCnxnFactory(factory);
        setZKDatabase(database);
        setServerCnxnFactory(factory);
        setTxnLogFactory(stock.getTxnLogFactory());
        stock.serverStats = serverStats;
        orcaSnapshot = factory::takeSnapshot;
        stock.orcaSnapshot = orcaSnapshot;
        stock.firstProcessor = new RequestProcessor() {
            @Override
            public void processRequest(Request request) throws RequestProcessorException {
                if (request.type != OpCode.closeSession) {
                    throw new RequestProcessorException("ORCA takes requests only from connections", null);
                }
                closeSession(request.sessionId);
            }

            @Override
            public void shutdown() {
                factory.endRole();
            }
        };
    }

    /** Starts a standalone server through its own {@code startup}, which a program may have overridden. */
    public static void start(ZooKeeperServer stock, Runnable startup) {
        stock.orcaStartup = startup;
        stock.startup();
    }

    /** Ends the wait of the {@code main} that made this standalone server. */
    public static void release(ZooKeeperServer stock) {
        stock.setState(State.SHUTDOWN);
    }

    public ZooKeeperServer stock() {
        return stock;
    }

    public void begin(SessionTracker sessions, LongConsumer closeSession, LongSupplier outstandingRequests) {
        sessionTracker = sessions;
        sessionCloser = closeSession;
        outstanding = outstandingRequests;
        state = State.RUNNING;
        stock.sessionTracker = sessions;
        stock.setState(State.RUNNING);
    }

    public boolean isPassword(long sessionId, byte @Nullable [] password) {
        return passwords.accepts(sessionId, password);
    }

    @Override
    byte[] generatePasswd(long sessionId) {
        return passwords.issue(sessionId);
    }

    public ProposalStats proposalStats() {
        return proposalStats;
    }

    public void dumpSessions(PrintWriter out) {
        sessionTracker.dumpSessions(out);
    }

    /** Shows this server in JMX until {@link #shutdown}. */
    public void register(ZooKeeperServerBean bean, @Nullable ZKMBeanInfo parent) {
        try {
            MBeanRegistry.getInstance().register(bean, parent);
            beans.add(bean);
            jmxServerBean = bean;
            stock.jmxServerBean = bean;
        } catch (JMException e) {
            LOG.warn("Cannot register with JMX", e);
        }
    }

    /** Shows the tree in JMX. Synchronizing with a leader may replace it, so this comes afterwards. */
    public void registerTree() {
        try {
            DataTreeBean bean = new DataTreeBean(getZKDatabase().getDataTree());
            MBeanRegistry.getInstance().register(bean, jmxServerBean);
            beans.add(0, bean);
        } catch (JMException e) {
            LOG.warn("Cannot register with JMX", e);
        }
    }

    @Override
    public synchronized void shutdown(boolean fully) {
        if (state != State.SHUTDOWN) {
            state = State.SHUTDOWN;
            // Not through its setter, which would end the process: a standalone server may go on in a new epoch.
            stock.state = State.SHUTDOWN;
            stock.jmxServerBean = null;
            beans.forEach(MBeanRegistry.getInstance()::unregister);
        }
    }

    @Override
    public int getTickTime() {
        return stock.getTickTime();
    }

    @Override
    public void setTickTime(int millis) {
        stock.setTickTime(millis);
    }

    @Override
    public int getMinSessionTimeout() {
        return stock.getMinSessionTimeout();
    }

    @Override
    public void setMinSessionTimeout(int millis) {
        stock.setMinSessionTimeout(millis);
    }

    @Override
    public int getMaxSessionTimeout() {
        return stock.getMaxSessionTimeout();
    }

    @Override
    public void setMaxSessionTimeout(int millis) {
        stock.setMaxSessionTimeout(millis);
    }

    /** Upstream's counter is of the zxids that a server has issued, so a learner's does not move. */
    @Override
    public void setZxid(long zxid) {
        super.setZxid(zxid);
        if (!(stock instanceof LearnerZooKeeperServer)) {
            stock.setZxid(zxid);
        }
    }

    @Override
    public void closeSession(long sessionId) {
        sessionCloser.accept(sessionId);
    }

    @Override
    public long getOutstandingRequests() {
        return outstanding.getAsLong();
    }

    /** As upstream does, shows the start of an epoch that has no transaction yet. */
    @Override
    public long getLastProcessedZxid() {
        return Math.max(super.getLastProcessedZxid(), getZxid() & ~0xffff_ffffL);
    }

    @Override
    public String getState() {
        return stock.getState();
    }

    @Override
    public long getServerId() {
        return stock.getServerId();
    }

    @Override
    public void dumpConf(PrintWriter out) {
        stock.dumpConf(out);
    }
}
