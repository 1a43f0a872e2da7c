package dev.segue.execution.start;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.Destinations;
import dev.segue.checkpoint.record.OutputRecord;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.planner.context.Fingerprints;
import dev.segue.planner.context.Secrets;
import dev.segue.planner.graph.PlanPrinter;
import dev.segue.spi.error.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/**
 * Matches a job's outputs to those in the checkpoint, so that outputs can be added, removed or
 * renamed.
 */
final class OutputMigration {
  private final List<OutputRecord> records = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  OutputMigration(CommitRecord record, Job job) {

    List<OutputRecord> unclaimed =
        new ArrayList<>(record.hasBegun() ? record.outputs() : List.of());
    Map<String, OutputRecord> found = new HashMap<>();
    // An unnamed output continues as the first named one when the job gains names, and the reverse.
    for (BiPredicate<OutputRecord, Output> identity :
        List.<BiPredicate<OutputRecord, Output>>of(
            (old, now) -> old.name().equals(now.name()),
            (old, now) -> old.fingerprint().equals(fingerprint(now)),
            (old, now) -> old.name().isEmpty() || now.name().isEmpty())) {
      for (Output now : job.outputs()) {
        unclaimed.stream()
            .filter(old -> !found.containsKey(now.name()) && identity.test(old, now))
            .findFirst()
            .ifPresent(
                old -> {
                  found.put(now.name(), old);
                  unclaimed.remove(old);
                });
      }
    }
    Set<String> ids =
        found.values().stream()
            .map(OutputRecord::id)
            .collect(Collectors.toCollection(HashSet::new));
    unclaimed.forEach(old -> ids.add(old.id()));
    for (Output now : job.outputs()) {
      OutputRecord old = found.get(now.name());
      String id = old == null ? Names.free(now.name(), ids::add) : old.id();
      records.add(
          new OutputRecord(
              id,
              now.name(),
              fingerprint(now),
              old == null ? Destinations.NONE : old.destinations()));
      if (old == null && record.batchId() >= 0) {
        notices.add(
            "the output `"
                + now.name()
                + "` is new. It starts with batch "
                + (record.batchId() + 1)
                + ", so it lacks the rows that earlier batches read.");
      }
    }
    unclaimed.forEach(
        old ->
            notices.add(
                "the output `"
                    + old.name()
                    + "` has been removed, with any state that only it used. Its last batch was "
                    + record.batchId()
                    + "."));
  }

  /** A record for each of the job's outputs, in order, with its destinations so far. */
  List<OutputRecord> records() {
    return records;
  }

  List<String> ids() {
    return records.stream().map(OutputRecord::id).toList();
  }

  /** What the run says of the changes. */
  List<String> notices() {
    return notices;
  }

  private static String fingerprint(Output output) {
    return Fingerprints.of(
        output.to().name()
            + PlanPrinter.flow(Secrets.mask(output.to().properties(), Object.class)));
  }
}
