package orca.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import orca.compare.Results.Row;

/** The table's figures unrounded, with those of every round. */
final class JsonReport {
    private JsonReport() {}

    static String of(Results results) {
        var json = new ObjectMapper();
        Plan plan = results.plan();
        ObjectNode report = json.createObjectNode();
        report.set("machine", json.valueToTree(results.machine()));
        report.put("complete", results.isComplete());
        report.putObject("plan")
                .put("servers", plan.servers()).put("sessions", plan.sessions()).put("records", plan.records())
                .put("warmUpSeconds", plan.warmUp().toSeconds())
                .put("durationSeconds", plan.duration().toMillis() / 1e3)
                .put("rounds", plan.rounds()).put("ensemblesKeptUp", plan.keepsEnsemblesUp(results.machine()))
                .set("serverJvmOptions", json.valueToTree(plan.jvm().options()));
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
            entry.setAll(json.<ObjectNode>valueToTree(row.summary()));
            entry.set("config", json.valueToTree(row.contender().config()));
            entry.set("rounds", json.valueToTree(row.rounds()));
        }
        report.set("problems", json.valueToTree(results.problems()));
        return report.toPrettyString() + "\n";
    }
}
