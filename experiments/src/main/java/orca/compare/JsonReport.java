package orca.compare;

import orca.compare.Results.Row;
import orca.faults.Json;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The table's figures unrounded, with those of every round. */
final class JsonReport {
    private JsonReport() {}

    static String of(Results results) {
        Plan plan = results.plan();
        ObjectNode report = Json.MAPPER.createObjectNode();
        report.set("machine", Json.MAPPER.valueToTree(results.machine()));
        report.put("complete", results.isComplete());
        report.putObject("plan")
                .put("servers", plan.servers()).put("sessions", plan.sessions()).put("records", plan.records())
                .put("warmUpSeconds", plan.warmUp().toSeconds())
                .put("durationSeconds", plan.duration().toMillis() / 1e3)
                .put("rounds", plan.rounds()).put("ensemblesKeptUp", plan.keepsEnsemblesUp(results.machine()))
                .set("serverJvmOptions", Json.MAPPER.valueToTree(plan.jvm().options()));
        ArrayNode rows = report.putArray("results");
        for (Row row : results.rows()) {
            ObjectNode entry = rows.addObject()
                    .put("load", row.load().toString())
                    .put("system", row.contender().name())
                    .put("canLose", row.contender().canLose())
                    .put("baseline", results.baseline(row.load()).map(base -> base.contender().name()).orElse(null))
                    .put("ratio", results.ratio(row).orElse(null))
                    .put("ratioToNoSync", results.ratioToNoSync(row).orElse(null))
                    .put("spread", row.spread().orElse(null));
            entry.setAll(Json.MAPPER.<ObjectNode>valueToTree(row.summary()));
            entry.set("config", Json.MAPPER.valueToTree(row.contender().config()));
            entry.set("rounds", Json.MAPPER.valueToTree(row.rounds()));
        }
        report.set("problems", Json.MAPPER.valueToTree(results.problems()));
        return report.toPrettyString() + "\n";
    }
}
