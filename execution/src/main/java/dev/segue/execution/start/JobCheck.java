package dev.segue.execution.start;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.Claims;
import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.checkpoint.record.OutputRecord;
import dev.segue.checkpoint.record.SourceRecord;
import dev.segue.execution.commit.OpenOutput;
import dev.segue.execution.sequence.SequenceMigration;
import dev.segue.execution.state.StateMigration;
import dev.segue.job.Job;
import dev.segue.job.run.PlanSummary;
import dev.segue.planner.analysis.Outline;
import dev.segue.planner.analysis.RestoredSchemas;
import dev.segue.planner.analysis.StepPlanner;
import dev.segue.planner.analysis.StreamAnalyzer;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.PlanPrinter;
import dev.segue.planner.optimizer.Optimizer;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs every check that can refuse a job before its first batch. It writes nothing. */
public final class JobCheck {
  private final QueryContext query;
  private final Job job;
  private final CommitRecord record;
  private final PlannerContext planner;
  private final List<String> claims = new ArrayList<>();
  private final List<OpenOutput> opened = new ArrayList<>();
  private final Map<String, String> readFolders = new LinkedHashMap<>();

  private JobCheck(QueryContext query, CommitRecord record) {
    this.query = query;
    this.job = query.job();
    this.record = record;
    this.planner = query.planner();
  }

  /** Analyses a job's only stream, which has no sink yet. */
  public static PlanSummary describe(QueryContext query) {
    PlannerContext planner = query.planner();
    PlanGraph written =
        StreamAnalyzer.analyse(
            new Outline(query.job(), List.of(""), planner.catalog()),
            new StepPlanner(planner),
            RestoredSchemas.NOTHING);
    PlanNode rows = written.roots().get(0).input();
    return new PlanSummary(
        query.secrets().redact(PlanPrinter.print(PlanGraph.below(rows), planner.catalog())),
        Map.of("", rows.output().schema()),
        List.of());
  }

  public static CheckedJob check(
      QueryContext query, CommitRecord record, @Nullable String checkpoint) throws IOException {
    JobCheck check = new JobCheck(query, record);
    try {
      return check.checkWith(checkpoint);
    } catch (IOException | RuntimeException e) {
      check.opened.forEach(output -> Resources.discard(output.sink()));
      throw e;
    }
  }

  private CheckedJob checkWith(@Nullable String checkpoint) throws IOException {
    OutputMigration outputs = new OutputMigration(record, job);
    Outline outline = new Outline(job, outputs.ids(), planner.catalog());
    SequenceMigration sequences = new SequenceMigration(record, outline);
    Set<String> drained = sequences.drainedSources();
    StepPlanner steps = new StepPlanner(planner);
    PlanGraph written =
        StreamAnalyzer.analyse(
            outline, steps, new RestoredSchemas(memories(drained), sequences.memories()));
    StateMigration.Result state =
        StateMigration.fit(
            record, Optimizer.optimize(written, steps), job.rejects() != null, planner);
    PlanGraph plan = state.plan();
    SinkSetup sinks = new SinkSetup(query, plan, checkpoint);
    opened.addAll(sinks.outputs());
    Map<String, SourceRecord> sources = new LinkedHashMap<>(record.sources());
    for (Operation.Scan scan : plan.operations(Operation.Scan.class)) {
      sources.put(scan.name(), drained.contains(scan.name()) ? checkDrained(scan) : check(scan));
    }
    FollowerCheck.check(written, sources, job.params().keySet());
    claims.addAll(sinks.claims());
    ForkGuard guard = new ForkGuard(record.claims());
    claims.forEach(guard::requireOwn);
    sinks.folders().keySet().forEach(guard::requireOwnFolder);
    refuseOverlaps(sinks.folders());
    sinks.folders().keySet().forEach(this::requireWritable);
    List<String> notices = new ArrayList<>(outputs.notices());
    notices.addAll(PlanWarnings.of(plan, job));
    List<OutputRecord> moved = sinks.check(record, outputs.records(), notices::add);
    List<String> folders = new ArrayList<>(readFolders.keySet());
    plan.operations(Operation.TableScan.class)
        .forEach(table -> folders.addAll(table.source().folders(planner)));
    List<String> claimed = ForkGuard.fingerprints(claims, sinks.folders().keySet(), folders);
    folders.addAll(sinks.folders().keySet());
    String text = query.secrets().redact(PlanPrinter.print(plan, planner.catalog()));
    return new CheckedJob(
        written,
        plan,
        sinks.outputs(),
        folders,
        record.withPlan(
            job.name(),
            sequences.records(plan),
            sequences.departed(),
            sources,
            state.state(),
            state.departed(),
            moved,
            new Claims(claimed, record.claims().ofOriginals())),
        new PlanSummary(text, outputsOf(plan), List.of()),
        notices);
  }

  private static Map<String, StructType> outputsOf(PlanGraph plan) {
    Map<String, StructType> outputs = new LinkedHashMap<>();
    for (PlanNode root : plan.roots()) {
      outputs.put(root.operation(Operation.Write.class).output().name(), root.output().schema());
    }
    return outputs;
  }

  private Map<String, RestoredSchemas.SourceMemory> memories(Set<String> drained) {
    Map<String, RestoredSchemas.SourceMemory> memories = new HashMap<>();
    record
        .sources()
        .forEach(
            (name, source) -> {
              if (record.batchId() >= 0 || drained.contains(name)) {
                memories.put(
                    name,
                    new RestoredSchemas.SourceMemory(
                        source.columns(),
                        source.fingerprint(),
                        source.started() || drained.contains(name)));
              }
            });
    return memories;
  }

  private SourceRecord checkDrained(Operation.Scan scan) {
    SourceRecord kept = requireNonNull(record.sources().get(scan.name()));
    if (kept.position() != null && kept.kind().equals(scan.definition().name())) {
      ConfiguredSource.of(scan.definition(), scan.options().properties())
          .checkDrained(
              scan.options().unboundKeys(job.params().keySet()), kept.position(), planner);
    }
    return kept;
  }

  private SourceRecord check(Operation.Scan scan) {
    SourceRecord kept = record.sources().get(scan.name());
    String kind = scan.definition().name();
    try {
      if (kept != null && !kept.kind().equals(kind)) {
        if (kept.started()) {
          throw new SegueException(
              "this stream has been read as `"
                  + kept.kind()
                  + "`. To move to another source, append that as a child with a `name` of its own.");
        }
        kept = null;
      }
      Set<String> unbound = scan.options().unboundKeys(job.params().keySet());
      ConfiguredSource<?> source =
          ConfiguredSource.of(scan.definition(), scan.options().properties());
      if (!unbound.contains("path")) {
        source.folders(planner).forEach(folder -> readFolders.put(folder, scan.label()));
      }
      claims.addAll(source.claims());
      Node position = source.check(unbound, kept == null ? null : kept.position(), planner);
      return new SourceRecord(
          kind,
          scan.columns(),
          scan.fingerprint(),
          kept != null && kept.started(),
          position,
          kept == null ? null : kept.historyEnd());
    } catch (IOException | SegueException e) {
      throw Failures.explain(e).within(scan.label()).at(scan.options().properties().location());
    }
  }

  private void requireWritable(String folder) {
    try {
      planner.storage().requireWritable(folder);
    } catch (IOException e) {
      throw Failures.explain(e);
    }
  }

  private void refuseOverlaps(Map<String, String> sinkFolders) {
    Map<String, String> written = new LinkedHashMap<>(sinkFolders);
    if (job.checkpoint() != null
        && written.put(query.resolve(job.checkpoint()), "the checkpoint") != null) {
      throw new SegueException("the checkpoint " + job.checkpoint() + " needs a folder of its own");
    }
    written.forEach(
        (folder, role) -> {
          readFolders.forEach(
              (read, source) ->
                  refuseInside(
                      folder,
                      role,
                      read,
                      "which " + source + " reads, so the query would read its own output"));
          written.forEach(
              (other, otherRole) -> {
                if (!other.equals(folder)) {
                  refuseInside(
                      folder, role, other, "which is " + otherRole + ", so their files would mix");
                }
              });
        });
  }

  private void refuseInside(String folder, String role, String outer, String consequence) {
    if (ForkGuard.isSeenFrom(folder, outer)) {
      throw new SegueException(
          role
              + " "
              + planner.display(folder)
              + " lies inside "
              + planner.display(outer)
              + ", "
              + consequence
              + ". Move it elsewhere.");
    }
  }
}
