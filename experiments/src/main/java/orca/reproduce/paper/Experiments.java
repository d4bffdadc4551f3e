package orca.reproduce.paper;

import java.util.List;
import orca.reproduce.report.Experiment;

/** The experiments, in the report's order. Numbers are those of the journal version of the paper. */
public final class Experiments {
    public static final List<Experiment> ALL = List.of(new Figure6(), new Table2(), new Figures7And8(), new Figure9(),
            Figure10.A, Figure10.B, new Figure12(), new Table3(), new Table4(), new DacianPaper(), new ForceSync());

    private Experiments() {}
}
