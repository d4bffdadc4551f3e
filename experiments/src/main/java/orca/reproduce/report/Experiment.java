package orca.reproduce.report;

import java.util.List;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Results;
import orca.reproduce.model.Scale;

/** A figure or table of a paper: what it needs measured, and what it makes of that. */
public interface Experiment {
    /** As on the command line. */
    String name();

    List<Cell> cells(Scale scale);

    /** Any of the cells may be missing from the results. */
    Section section(Scale scale, Results results);
}
