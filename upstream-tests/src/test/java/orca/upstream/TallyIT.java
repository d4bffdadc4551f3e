package orca.upstream;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import orca.upstream.Result.Pipeline;
import org.junit.jupiter.api.Test;

/** Runs after upstream's tests, so that none can drop out, or off ORCA's pipeline, unnoticed. */
class TallyIT {
    private static final int PASS_ON_STOCK = 509;
    private static final long ON_ORCA = 280;

    @Test
    void asManyPassAsOnStockAndMostOfThemOnOrca() throws IOException {
        List<Result> passed = Result.readAll();
        Map<Pipeline, Long> counts = passed.stream().collect(groupingBy(Result::pipeline, TreeMap::new, counting()));
        System.out.println(passed.size() + " of upstream's tests passed. By the pipeline that served: " + counts);

        assertThat(passed.size()).isGreaterThanOrEqualTo(PASS_ON_STOCK);
        assertThat(counts.get(Pipeline.ORCA)).isGreaterThanOrEqualTo(ON_ORCA);
    }
}
