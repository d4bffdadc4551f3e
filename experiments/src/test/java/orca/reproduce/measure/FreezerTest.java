package orca.reproduce.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FreezerTest {
    private final Freezer<String> freezer = new Freezer<>();
    private final List<String> calls = new ArrayList<>();

    @BeforeEach
    void freezeThree() throws InterruptedException {
        for (String name : List.of("a", "b", "c")) {
            freezer.put(name, (Deployment) Proxy.newProxyInstance(getClass().getClassLoader(),
                    new Class<?>[] {Deployment.class},
                    (proxy, method, arguments) -> calls.add(method.getName() + " " + name)));
        }
        assertThat(calls).containsSubsequence("freeze a", "freeze b", "freeze c");
        calls.clear();
    }

    @Test
    void closesTheOneWhoseLastTurnIsOldestWhenAnotherWouldNotFit() throws InterruptedException {
        freezer.put("a", freezer.take("a").orElseThrow());
        calls.clear();

        freezer.makeRoom(ensembles -> ensembles <= 3);

        assertThat(calls).containsExactly("close b");
        assertThat(freezer.take("b").isPresent()).isFalse();
    }

    @Test
    void closesNoneWhileThereIsRoom() {
        freezer.makeRoom(ensembles -> ensembles <= 4);

        assertThat(calls).isEmpty();
    }

    @Test
    void closesAllWhenNotEvenOneFits() {
        freezer.makeRoom(ensembles -> false);

        assertThat(calls).containsExactly("close a", "close b", "close c");
    }

    @Test
    void leavesOneThatWasTakenToItsTaker() {
        freezer.take("b");

        freezer.close();

        assertThat(calls).containsExactly("close a", "close c");
    }
}
