package orca.reproduce.report;

import java.util.List;

/** What one experiment found under one profile. */
public record Section(String title, String method, List<Chart> charts, List<Grid> tables, List<Claim> claims) {}
