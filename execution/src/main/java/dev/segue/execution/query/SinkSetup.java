package dev.segue.execution.query;

import dev.segue.checkpoint.log.CheckpointLog;
import dev.segue.execution.record.CommitRecord;
import dev.segue.execution.record.Destinations;
import dev.segue.execution.task.Rejects;
import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.Kernel;
import dev.segue.model.connector.Sink;
import dev.segue.model.connector.SinkContext;
import dev.segue.model.connector.SinkDefinition;
import dev.segue.model.connector.StagingSink;
import dev.segue.model.error.Location;
import dev.segue.model.error.SegueException;
import dev.segue.model.expression.Expression;
import dev.segue.model.plan.Job;
import dev.segue.model.plan.OutputMode;
import dev.segue.model.tree.Node;
import dev.segue.model.tree.NodeReader;
import dev.segue.model.type.StructType;
import dev.segue.model.vector.Values;
import dev.segue.planner.analysis.ForwardingContext;
import dev.segue.planner.analysis.Surroundings;
import dev.segue.planner.binding.ReferenceRewriter;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job's sink and its rejects, made and checked. */
final class SinkSetup {
  private final Setting setting;
  private final Job job;
  private final Surroundings surroundings;
  private final Map<String, String> folders = new LinkedHashMap<>();
  private final Sink sink;
  private final @Nullable StagingSink rejects;

  SinkSetup(
      Setting setting, Surroundings surroundings, StructType columns, @Nullable String checkpoint) {
    this.setting = setting;
    this.job = setting.job();
    this.surroundings = surroundings;
    try {
      sink =
          create(
              surroundings.catalog().sink(job.to().name()),
              job.to().properties(),
              new Context(surroundings, columns, job.outputMode()),
              "the output");
    } catch (SegueException e) {
      throw blame(e);
    }
    if (job.checkpoint() == null && !sink.isEphemeral()) {
      throw new SegueException(
              "a `checkpoint` folder is required to write to `"
                  + job.to().name()
                  + "`. In Java it is the option `checkpointLocation`.")
          .at(job.to().location());
    }
    String folder =
        job.rejects() != null || checkpoint == null
            ? job.rejects()
            : StoragePaths.child(checkpoint, "rejects");
    if (folder == null) {
      rejects = null;
      return;
    }
    Node path = new Node.Scalar(folder, folder, true, Location.NOWHERE);
    rejects =
        (StagingSink)
            create(
                surroundings.catalog().sink("json"),
                Node.Entries.EMPTY.with("path", path).with("append", Node.scalar(true)),
                new Context(surroundings, Rejects.SCHEMA, OutputMode.APPEND),
                "the rejects folder");
    if (job.rejects() == null) {
      folders.values().remove("the rejects folder");
    }
  }

  Sink sink() {
    return sink;
  }

  @Nullable StagingSink rejects() {
    return rejects;
  }

  /** The folders that are written, each with what it is. */
  Map<String, String> folders() {
    return folders;
  }

  String destination() {
    return folders.keySet().stream()
        .map(surroundings::display)
        .collect(Collectors.joining(", ", job.to().name() + " (", ")"));
  }

  /** Checks that the sinks can follow a record, and returns where its batches go from now on. */
  Destinations check(CommitRecord record) throws IOException {
    CommitRecord.Pending pending = record.pending();
    if (pending != null && !pending.destination().equals(destination())) {
      throw new SegueException(
              "the last run ended before its output to "
                  + pending.destination()
                  + " was settled, and the job now writes to "
                  + destination()
                  + ".")
          .withNote(
              "Run it once with the sink and `rejects` as they were, for instance with --max-batches 1, and change them after that.");
    }
    long nextBatch = record.batchId() + 1;
    String description = setting.secrets().redact(sink.destination());
    Destinations destinations;
    try {
      destinations =
          record
              .destinations()
              .movedTo(new Destinations.Destination(job.to().name(), description, nextBatch));
      check(sink, record);
    } catch (SegueException e) {
      throw blame(e);
    }
    if (rejects != null) {
      check(rejects, record);
    }
    if (destinations.changesAt(nextBatch)) {
      surroundings.warn("the output's destination has changed. " + destinations.describe());
    }
    return destinations;
  }

  private void check(Sink checked, CommitRecord record) throws IOException {
    checked.check(record.id());
    if (checked instanceof StagingSink staging) {
      try {
        staging.refuseIfAhead(record.id(), record.batchId());
      } catch (SegueException ahead) {
        if (!hasCommittedSince(record)) {
          throw ahead;
        }
      }
    }
  }

  /** Another run may still hold the checkpoint, and then the later batches are its own. */
  private boolean hasCommittedSince(CommitRecord record) throws IOException {
    String checkpoint = job.checkpoint();
    return checkpoint != null
        && setting
                .read(CheckpointLog.peek(setting.storage(), setting.resolve(checkpoint)))
                .batchId()
            > record.batchId();
  }

  private <O extends Record> Sink create(
      SinkDefinition<O> definition, Node written, SinkContext context, String role) {
    Rewritten rewritten =
        ReferenceRewriter.rewrite(
            definition.respell(written),
            definition.optionsType(),
            Optional.empty(),
            Scope.of(job.params()));
    O options = NodeReader.read(rewritten.properties(), definition.optionsType());
    for (String folder : definition.folders(options, context)) {
      if (folders.put(folder, role) != null) {
        throw new SegueException(
            "`rejects` needs a folder of its own, but the output goes to "
                + surroundings.display(folder)
                + " too");
      }
    }
    return definition.create(options, context);
  }

  private SegueException blame(SegueException error) {
    return error.within("to " + job.to().name()).at(job.to().location());
  }

  private static final class Context extends ForwardingContext implements SinkContext {
    private final Surroundings surroundings;
    private final StructType schema;
    private final OutputMode mode;

    Context(Surroundings surroundings, StructType schema, OutputMode mode) {
      super(surroundings);
      this.surroundings = surroundings;
      this.schema = schema;
      this.mode = mode;
    }

    @Override
    public StructType schema() {
      return schema;
    }

    @Override
    public OutputMode outputMode() {
      return mode;
    }

    @Override
    public Computed compile(Expression expression) {
      Kernel kernel =
          new ExpressionCompiler(
                  schema, surroundings.environment(() -> Values.micros(clock().instant())))
              .compile(expression);
      return new Computed(kernel.type(), kernel::evaluate);
    }
  }
}
