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
    Draft next = new Draft(this);
    next.pending = owed;
    next.prepared = deciding;
    return next.build();
  }

  /** This record after a batch. */
  public CommitRecord after(long batch, Instant time, boolean closedEverything, Dropped sofar) {
    Draft next = new Draft(this);
    next.batchId = batch;
    next.committedAt = time;
    next.finished = closedEverything;
    next.dropped = sofar;
    return next.build().withOutput(List.of(), null);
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
    Draft next = new Draft(this);
    next.keyGroups = groups;
    next.sequences = turns;
    next.sources = new LinkedHashMap<>(positions);
    next.watermark = time;
    next.state = steps;
    next.carried = variables;
    next.gaps = List.copyOf(passedOver);
    next.overview = shown;
    return next.build().withOutput(List.of(), null);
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
    Draft next = new Draft(this);
    next.name = jobName;
    next.sequences = present;
    next.departed = absent;
    next.sources = positions;
    next.state = steps;
    next.departedState = absentSteps;
    next.outputs = written;
    next.claims = claimed;
    return next.build();
  }

  /**
   * The first record of a copy with a new identity. What is under way to this query's sinks stays
   * theirs.
   */
  public CommitRecord fork(Map<String, SourceRecord> positions) {
    Draft next = new Draft(this);
    next.id = UUID.randomUUID().toString();
    next.sources = positions;
    next.outputs =
        outputs.stream()
            .map(
                output ->
                    new OutputRecord(
                        output.id(), output.name(), output.fingerprint(), Destinations.NONE))
            .toList();
    next.claims = claims.ofFork();
    return next.build().withOutput(List.of(), null);
  }

  /** Whether it has committed a batch, or moved past a child that had no rows. */
  public boolean hasBegun() {
    return batchId >= 0 || sequences.stream().anyMatch(sequence -> sequence.activeChildIndex() > 0);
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
        overview.stepsGiven(pending),
        overview.sources(),
        null,
        null);
  }

  /** A copy whose fields can be set by name. */
  private static final class Draft {
    private String id;
    private String name;
    private long batchId;
    private @Nullable Instant committedAt;
    private boolean finished;
    private int keyGroups;
    private List<SequenceRecord> sequences;
    private List<SequenceRecord> departed;
    private Map<String, SourceRecord> sources;
    private WatermarkRecord watermark;
    private List<StateRecord> state;
    private List<StateRecord> departedState;
    private Map<String, StoredValue> carried;
    private Dropped dropped;
    private List<String> gaps;
    private List<OutputRecord> outputs;
    private List<Pending> pending;
    private @Nullable Prepared prepared;
    private Overview overview;
    private Claims claims;

    Draft(CommitRecord from) {
      id = from.id;
      name = from.name;
      batchId = from.batchId;
      committedAt = from.committedAt;
      finished = from.finished;
      keyGroups = from.keyGroups;
      sequences = from.sequences;
      departed = from.departed;
      sources = from.sources;
      watermark = from.watermark;
      state = from.state;
      departedState = from.departedState;
      carried = from.carried;
      dropped = from.dropped;
      gaps = from.gaps;
      outputs = from.outputs;
      pending = from.pending;
      prepared = from.prepared;
      overview = from.overview;
      claims = from.claims;
    }

    CommitRecord build() {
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
          pending,
          prepared,
          overview,
          claims);
    }
  }
}
