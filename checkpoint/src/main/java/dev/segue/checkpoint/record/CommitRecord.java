package dev.segue.checkpoint.record;

import dev.segue.job.run.QueryStatus;
import dev.segue.job.run.Seam;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.error.Location;
import dev.segue.spi.option.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a query needs to resume.
 *
 * @param batchId the last committed batch, or -1
 * @param keyGroups how many groups the keys of its state are in, from its first batch on
 * @param departed sequences that have left the job, and may come back
 * @param state the stateful steps, inputs first
 * @param departedState those that left with a member of a union
 * @param gaps the latest descriptions of data that was passed over
 * @param pending what sinks may not have taken or shown yet of the last batch
 * @param prepared a batch that a sink may have, but which is not committed
 */
public record CommitRecord(
    String id,
    String name,
    long batchId,
    @Nullable Instant committedAt,
    boolean finished,
    int keyGroups,
    List<SequenceRecord> sequences,
    List<SequenceRecord> departed,
    Map<String, SourceRecord> sources,
    WatermarkRecord watermark,
    List<StateRecord> state,
    List<StateRecord> departedState,
    Map<String, StoredValue> carried,
    Dropped dropped,
    List<String> gaps,
    List<OutputRecord> outputs,
    List<Pending> pending,
    @Nullable Prepared prepared,
    Overview overview,
    Claims claims) {

  /**
   * What one output is owed.
   *
   * @param destination where that was meant to go
   * @param staged what its writers staged
   * @param rows the file of the checkpoint that holds its rows, if it has no writers
   * @param note what the sink asked to be told in recovery
   */
  public record Pending(
      String output,
      @Nullable String destination,
      List<String> staged,
      @Nullable String rows,
      @Nullable Node note) {}

  /** A batch that one output's transaction decides. */
  public record Prepared(String output, Instant time, @Nullable Node note, CommitRecord commit) {}

  /** The record of a query that has not begun. */
  public static CommitRecord first(String name) {
    return new CommitRecord(
        UUID.randomUUID().toString(),
        name,
        -1,
        null,
        false,
        KeyHash.DEFAULT_GROUPS,
        List.of(),
        List.of(),
        Map.of(),
        WatermarkRecord.NONE,
        List.of(),
        List.of(),
        Map.of(),
        Dropped.NONE,
        List.of(),
        List.of(),
        List.of(),
        null,
        Overview.NONE,
        Claims.NONE);
  }

  /** This record with other output under way. */
  public CommitRecord withOutput(List<Pending> owed, @Nullable Prepared deciding) {
    return new CommitRecord(
        id,
        name,
        batchId,
        committedAt,
        finished,
        keyGroups,
        sequences,
        departed,
        sources,
        watermark,
        state,
        departedState,
        carried,
        dropped,
        gaps,
        outputs,
        owed,
        deciding,
        overview,
        claims);
  }

  /** This record after a batch. */
  public CommitRecord after(long batch, Instant time, boolean closedEverything, Dropped sofar) {
    return new CommitRecord(
        id,
        name,
        batch,
        time,
        closedEverything,
        keyGroups,
        sequences,
        departed,
        sources,
        watermark,
        state,
        departedState,
        carried,
        sofar,
        gaps,
        outputs,
        List.of(),
        null,
        overview,
        claims);
  }

  /** This record with how far its parts have come, and no output under way. */
  public CommitRecord at(
      int groups,
      List<SequenceRecord> turns,
      Map<String, SourceRecord> positions,
      WatermarkRecord time,
      List<StateRecord> steps,
      Map<String, StoredValue> variables,
      List<String> passedOver,
      Overview shown) {
    return new CommitRecord(
        id,
        name,
        batchId,
        committedAt,
        finished,
        groups,
        turns,
        departed,
        new LinkedHashMap<>(positions),
        time,
        steps,
        departedState,
        variables,
        dropped,
        List.copyOf(passedOver),
        outputs,
        List.of(),
        null,
        shown,
        claims);
  }

  /**
   * The record as it will be if a prepared batch counts, with that batch's destination still noted.
   */
  public CommitRecord settled() {
    return prepared == null
        ? this
        : prepared
            .commit()
            .withOutput(
                Stream.concat(prepared.commit().pending.stream(), pending.stream()).toList(), null);
  }

  /** This record, fitted to a job. */
  public CommitRecord withPlan(
      String jobName,
      List<SequenceRecord> present,
      List<SequenceRecord> absent,
      Map<String, SourceRecord> positions,
      List<StateRecord> steps,
      List<StateRecord> absentSteps,
      List<OutputRecord> written,
      Claims claimed) {
    return new CommitRecord(
        id,
        jobName,
        batchId,
        committedAt,
        finished,
        keyGroups,
        present,
        absent,
        positions,
        watermark,
        steps,
        absentSteps,
        carried,
        dropped,
        gaps,
        written,
        pending,
        prepared,
        overview,
        claimed);
  }

  /**
   * The first record of a copy with a new identity. What is under way to this query's sinks stays
   * theirs.
   */
  public CommitRecord fork(Map<String, SourceRecord> positions) {
    List<OutputRecord> unwritten =
        outputs.stream()
            .map(
                output ->
                    new OutputRecord(
                        output.id(), output.name(), output.fingerprint(), Destinations.NONE))
            .toList();
    return new CommitRecord(
        UUID.randomUUID().toString(),
        name,
        batchId,
        committedAt,
        finished,
        keyGroups,
        sequences,
        departed,
        positions,
        watermark,
        state,
        departedState,
        carried,
        dropped,
        gaps,
        unwritten,
        List.of(),
        null,
        overview,
        claims.ofFork());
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
    return new QueryStatus(
        id,
        name,
        batchId,
        committedAt,
        WatermarkRecord.instant(watermark.least()),
        finished,
        state.stream().mapToLong(StateRecord::rows).sum(),
        dropped.late(),
        dropped.malformed(),
        dropped.noEventTime(),
        dropped.failed(),
        new Node.Entries(variables, Location.NOWHERE),
        sequences.stream().map(SequenceRecord::status).toList(),
        seams,
        gaps,
        overview.steps(),
        overview.sources(),
        null,
        null);
  }
}
