package orca.faults.check;

import java.util.List;

/** What one checker found, and among how many operations: no findings among none proves nothing. */
public record Verdict(int examined, List<Finding> findings) {}
