package dev.segue.execution.record;

import dev.segue.checkpoint.state.StateVersion;
import dev.segue.model.error.Location;
import dev.segue.model.query.QueryStatus;
import dev.segue.model.query.Seam;
import dev.segue.model.tree.Node;
import dev.segue.model.tree.Property;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a query needs to resume.
 *
 * @param batchId the last committed batch, or -1
 * @param departed sequences that have left a union, and may come back
 * @param state the stateful steps, by rank
 * @param gaps the latest descriptions of data that was passed over
 * @param pending output that the last batch may not have published yet
 * @param prepared a batch whose rows may have left, but which is not committed
 */
public record CommitRecord(
    String id,
    String name,
    long batchId,
    @Nullable Instant committedAt,
    boolean finished,
    List<SequenceRecord> sequences,
    List<SequenceRecord> departed,
    Map<String, SourceRecord> sources,
    WatermarkRecord watermark,
    List<StateRecord> state,
    Map<String, StoredValue> carried,
    Dropped dropped,
    List<String> gaps,
    @Property(value = "Where the batches went.", orElse = "[]") Destinations destinations,
    @Nullable Pending pending,
    @Nullable Prepared prepared) {

  /** A stateful step's kind, the layout of its state, and the files that hold it. */
  public record StateRecord(String step, String layout, StateVersion version) {}

  /**
   * What a batch staged.
   *
   * @param destination the sink and the rejects that it was staged for
   */
  public record Pending(String destination, List<String> output, List<String> rejects) {}

  /**
   * A batch that is being delivered.
   *
   * @param rows the file of the checkpoint that holds its rows, if recovery replays them
   * @param note what the sink asked to be told in recovery
   */
  public record Prepared(
      Instant time, @Nullable String rows, @Nullable Node note, CommitRecord commit) {}

  /** The record of a query that has not begun. */
  public static CommitRecord first(String name) {
    return new CommitRecord(
        Identifiers.random(),
        name,
        -1,
        null,
        false,
        List.of(),
        List.of(),
        Map.of(),
        WatermarkRecord.NONE,
        List.of(),
        Map.of(),
        Dropped.NONE,
        List.of(),
        Destinations.NONE,
        null,
        null);
  }

  /** This record with other output under way. */
  public CommitRecord withOutput(@Nullable Pending staged, @Nullable Prepared delivering) {
    return new CommitRecord(
        id,
        name,
        batchId,
        committedAt,
        finished,
        sequences,
        departed,
        sources,
        watermark,
        state,
        carried,
        dropped,
        gaps,
        destinations,
        staged,
        delivering);
  }

  /** This record after a batch. */
  public CommitRecord after(long batch, Instant time, boolean closedEverything, Dropped sofar) {
    return new CommitRecord(
        id,
        name,
        batch,
        time,
        closedEverything,
        sequences,
        departed,
        sources,
        watermark,
        state,
        carried,
        sofar,
        gaps,
        destinations,
        null,
        null);
  }

  /**
   * The record as it will be if a prepared batch counts, with that batch's destination still noted.
   */
  public CommitRecord settled() {
    return prepared == null ? this : prepared.commit().withOutput(pending, null);
  }

  /** This record, fitted to a job. */
  public CommitRecord withPlan(
      String jobName,
      List<SequenceRecord> present,
      List<SequenceRecord> absent,
      Map<String, SourceRecord> positions,
      List<StateRecord> steps,
      Destinations outputs) {
    return new CommitRecord(
        id,
        jobName,
        batchId,
        committedAt,
        finished,
        present,
        absent,
        positions,
        watermark,
        steps,
        carried,
        dropped,
        gaps,
        outputs,
        pending,
        prepared);
  }

  /** Where the query stands. */
  public QueryStatus status() {
    Map<String, Node> variables = new LinkedHashMap<>();
    List<Seam> seams = new ArrayList<>();
    for (SequenceRecord sequence : sequences) {
      sequence.exports().forEach((variable, value) -> variables.put(variable, value.shown()));
      seams.addAll(sequence.seams());
    }
    carried.forEach((variable, value) -> variables.put(variable, value.shown()));
    long stateRows = state.stream().mapToLong(step -> step.version().rows()).sum();
    return new QueryStatus(
        id,
        name,
        batchId,
        committedAt,
        WatermarkRecord.instant(watermark.next()),
        finished,
        stateRows,
        dropped.late(),
        dropped.malformed(),
        new Node.Entries(variables, Location.NOWHERE),
        sequences.stream().map(SequenceRecord::status).toList(),
        seams,
        gaps);
  }
}
