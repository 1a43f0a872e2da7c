package dev.segue.execution.start;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.Destinations;
import dev.segue.checkpoint.record.OutputRecord;
import dev.segue.execution.commit.OpenOutput;
import dev.segue.execution.pipeline.OutputContext;
import dev.segue.execution.preview.Sample;
import dev.segue.execution.reject.Rejects;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.sink.SinkDefinition;
import dev.segue.spi.step.StreamType;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates and checks a job's sinks, including the sink for its rejects. */
final class SinkSetup {
  private static final String REJECTS = "the rejects folder";

  private final QueryContext query;
  private final Job job;
  private final PlannerContext planner;
  private final Map<String, String> folders = new LinkedHashMap<>();
  private final List<String> claims = new ArrayList<>();
  private final List<OpenOutput> outputs = new ArrayList<>();

  /** Without a checkpoint's folder, only rejects that the job names get a sink. */
  SinkSetup(QueryContext query, PlanGraph plan, @Nullable String checkpoint) {
    this.query = query;
    this.job = query.job();
    this.planner = query.planner();
    Sample sample = query.sample();
    String rejects =
        job.rejects() == null || sample != null ? null : planner.resolve(job.rejects());
    for (PlanNode root : plan.roots()) {
      Operation.Write write = root.operation(Operation.Write.class);
      Output output = write.output();
      try {
        List<String> written = new ArrayList<>();
        OutputContext context = new OutputContext(planner, root.output(), output.mode());
        Sink sink =
            create(
                planner.catalog().sink(output.to().name()),
                output.to().properties(),
                context,
                written);
        if (sample != null) {
          sink = sample.inPlaceOf(sink, output.name(), root.output(), output.mode());
        } else if (written.isEmpty() && !sink.isEphemeral()) {
          claims.add(query.secrets().redact(sink.destination()));
        }
        written.forEach(
            folder ->
                claim(
                    folder,
                    output.name().isEmpty() ? "the output" : "the output `" + output.name() + "`"));
        outputs.add(
            new OpenOutput(
                write.id(),
                sink,
                context,
                destination(
                    output.to().name(),
                    Stream.concat(written.stream(), Stream.ofNullable(rejects)))));
      } catch (SegueException e) {
        throw blame(e, output);
      }
      if (job.checkpoint() == null && !outputs.get(outputs.size() - 1).sink().isEphemeral()) {
        throw new SegueException(
                "a `checkpoint` folder is required to write to `"
                    + output.to().name()
                    + "`. In Java it is the option `checkpointLocation`.")
            .at(output.to().location());
      }
    }
    if (rejects != null) {
      claim(rejects, REJECTS);
    }
    if (rejects != null || checkpoint != null) {
      addRejects(
          rejects != null
              ? rejects
              : StoragePaths.child(requireNonNull(checkpoint), QueryContext.DEFAULT_REJECTS),
          destination("rejects", Stream.ofNullable(rejects)));
    }
  }

  /** The job's outputs in order, and then the rejects. */
  List<OpenOutput> outputs() {
    return outputs;
  }

  /** The folders outside the checkpoint that are written, each with what it is. */
  Map<String, String> folders() {
    return folders;
  }

  /** What the sinks write to other than folders, in words for an error. */
  List<String> claims() {
    return claims;
  }

  /**
   * Checks that the sinks can follow a record, and returns the outputs with where their batches go
   * from now on.
   */
  List<OutputRecord> check(CommitRecord record, List<OutputRecord> known, Consumer<String> notices)
      throws IOException {
    record.pending().forEach(this::requireStillThere);
    long nextBatch = record.batchId() + 1;
    List<OutputRecord> moved = new ArrayList<>();
    for (Output output : job.outputs()) {
      OpenOutput open = outputs.get(moved.size());
      OutputRecord old = known.get(moved.size());
      try {
        Destinations destinations =
            old.destinations()
                .movedTo(
                    new Destinations.Destination(
                        output.to().name(),
                        query.secrets().redact(open.sink().destination()),
                        nextBatch));
        check(open, record);
        if (destinations.changesAt(nextBatch)) {
          notices.accept(
              (output.name().isEmpty()
                      ? "the output's destination"
                      : "the destination of `" + output.name() + "`")
                  + " has changed. "
                  + destinations.describe());
        }
        moved.add(new OutputRecord(old.id(), old.name(), old.fingerprint(), destinations));
      } catch (SegueException e) {
        throw blame(e, output);
      }
    }
    if (job.rejects() != null) {
      check(outputs.get(moved.size()), record);
    }
    return moved;
  }

  private void addRejects(String folder, String destination) {
    Node options =
        Node.Entries.EMPTY
            .with("path", Node.verbatim(folder, Location.NOWHERE))
            .with("append", Node.scalar(true));
    OutputContext context =
        new OutputContext(planner, StreamType.of(Rejects.SCHEMA), OutputMode.APPEND);
    Sink sink = create(planner.catalog().sink("json"), options, context, new ArrayList<>());
    outputs.add(new OpenOutput(OutputRecord.REJECTS, sink, context, destination));
  }

  private String destination(String kind, Stream<String> written) {
    return written.map(planner::display).collect(Collectors.joining(", ", kind + " (", ")"));
  }

  private void requireStillThere(CommitRecord.Pending owed) {
    // A check that writes nothing has no sink for the checkpoint's own rejects.
    String now =
        outputs.stream()
            .filter(output -> output.id().equals(owed.output()))
            .map(OpenOutput::destination)
            .findFirst()
            .orElse(
                owed.output().equals(OutputRecord.REJECTS)
                    ? destination("rejects", Stream.empty())
                    : null);
    if (owed.destination() != null && !owed.destination().equals(now)) {
      throw new SegueException(
              "the last run ended before its output to "
                  + owed.destination()
                  + " was settled, and the job "
                  + (now == null ? "no longer has that output." : "now writes to " + now + "."))
          .withNote(
              "Run it once with the sink and `rejects` as they were, for instance with --max-batches 1, and change them after that.");
    }
  }

  private void claim(String folder, String role) {
    String other = folders.put(folder, role);
    if (other != null) {
      throw new SegueException(
          (role.equals(REJECTS) ? "`rejects`" : role)
              + " needs a folder of its own, but "
              + other
              + " goes to "
              + planner.display(folder)
              + " too");
    }
  }

  private void check(OpenOutput output, CommitRecord record) throws IOException {
    output.sink().check(output.queryId(record.id()));
    try {
      output.sink().refuseIfAhead(output.queryId(record.id()), record.batchId());
    } catch (SegueException ahead) {
      if (!hasCommittedSince(record)) {
        throw ahead;
      }
    }
  }

  /** Another run may still hold the checkpoint, and then the later batches are its own. */
  private boolean hasCommittedSince(CommitRecord record) throws IOException {
    String checkpoint = job.checkpoint();
    return checkpoint != null
        && query.read(CheckpointLog.peek(query.storage(), query.resolve(checkpoint))).batchId()
            > record.batchId();
  }

  /** Makes a sink, and lists the folders that it writes. */
  private <O extends Record> Sink create(
      SinkDefinition<O> definition, Node written, OutputContext context, List<String> folderList) {
    O options = context.read(definition, written);
    folderList.addAll(definition.folders(options, context));
    return definition.create(options, context);
  }

  private static SegueException blame(SegueException error, Output output) {
    return error.within("to " + output.to().name()).at(output.to().location());
  }
}
