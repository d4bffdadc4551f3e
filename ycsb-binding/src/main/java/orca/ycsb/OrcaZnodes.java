package orca.ycsb;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import orca.client.Consistency;
import orca.client.LostWriteException;
import orca.client.OrcaClient;
import orca.client.Read;
import orca.client.ReadResult;
import orca.client.Write;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import site.ycsb.DBException;

/** An {@code orca-client} that makes every read at one level. */
record OrcaZnodes(OrcaClient client, Consistency level, boolean durable) implements Znodes {

    static OrcaZnodes connect(BindingSettings settings, Consistency level)
            throws DBException, IOException, InterruptedException {
        Duration timeout = Duration.ofMillis(settings.sessionTimeoutMillis());
        OrcaClient client = OrcaClient.builder(settings.servers()).timeout(timeout).sessionTimeout(timeout).connect();
        try {
            client.read(Read.exists("/zookeeper").at(level));
        } catch (KeeperException e) {
            // Now, rather than as a count of failed reads at the end.
            if (e.code() == Code.UNIMPLEMENTED) {
                client.close();
                throw new DBException(ZooKeeperBinding.CONSISTENCY + ": " + e.getMessage(), e);
            }
        } catch (InterruptedException e) {
            client.close();
            throw e;
        }
        return new OrcaZnodes(client, level, settings.durable());
    }

    @Override
    public byte[] getData(String path, @Nullable Stat stat) throws KeeperException, InterruptedException {
        ReadResult<byte[]> result = call(() -> client.read(Read.data(path).at(level)));
        if (stat != null) {
            stat.setVersion(Objects.requireNonNull(result.stat()).getVersion());
        }
        return result.value();
    }

    @Override
    public boolean exists(String path) throws KeeperException, InterruptedException {
        return call(() -> client.read(Read.exists(path))).value();
    }

    @Override
    public void create(String path, byte[] data) throws KeeperException, InterruptedException {
        write(Write.create(path, data));
    }

    @Override
    public void setData(String path, byte[] data, int version) throws KeeperException, InterruptedException {
        write(Write.setData(path, data, version));
    }

    @Override
    public void delete(String path) throws KeeperException, InterruptedException {
        write(Write.delete(path));
    }

    @Override
    public void close() {
        client.close();
    }

    private void write(Write write) throws KeeperException, InterruptedException {
        call(() -> client.write(durable ? write.durably() : write));
    }

    /** A lost write is counted as one failed operation, and the run goes on. */
    private <T> T call(Call<T> call) throws KeeperException, InterruptedException {
        try {
            return call.make();
        } catch (LostWriteException e) {
            client.acceptLostWrites();
            throw e;
        }
    }

    private interface Call<T> {
        T make() throws KeeperException, InterruptedException;
    }
}
