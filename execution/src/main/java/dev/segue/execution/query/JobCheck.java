package dev.segue.execution.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.execution.record.CommitRecord;
import dev.segue.execution.record.Destinations;
import dev.segue.execution.record.SourceRecord;
import dev.segue.execution.sequence.SequenceMigration;
import dev.segue.model.connector.Projection;
import dev.segue.model.error.Failures;
import dev.segue.model.error.SegueException;
import dev.segue.model.plan.Job;
import dev.segue.model.plan.OutputMode;
import dev.segue.model.query.PlanSummary;
import dev.segue.model.tree.Node;
import dev.segue.planner.analysis.ColumnPruner;
import dev.segue.planner.analysis.ConfiguredSource;
import dev.segue.planner.analysis.Kept;
import dev.segue.planner.analysis.Outline;
import dev.segue.planner.analysis.PlanNode;
import dev.segue.planner.analysis.PlanPrinter;
import dev.segue.planner.analysis.StreamAnalyzer;
import dev.segue.planner.analysis.Surroundings;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that can refuse a job before its first batch. It writes nothing. */
final class JobCheck {
  private final Setting setting;
  private final Job job;
  private final CommitRecord record;
  private final Surroundings surroundings;
  private final Map<String, String> readFolders = new LinkedHashMap<>();

  private JobCheck(Setting setting, CommitRecord record) {
    this.setting = setting;
    this.job = setting.job();
    this.record = record;
    this.surroundings = setting.newSurroundings(job.outputMode());
  }

  /** Analyses a stream that has no sink yet, in whichever output mode suits it. */
  static PlanSummary describe(Setting setting) {
    Outline outline = new Outline(setting.job().from());
    SegueException first = null;
    for (OutputMode mode : OutputMode.values()) {
      try {
        Surroundings surroundings = setting.newSurroundings(mode);
        PlanNode plan = StreamAnalyzer.analyse(outline, surroundings, Kept.NOTHING);
        return new PlanSummary(
            setting.secrets().redact(PlanPrinter.print(plan, null, surroundings.catalog())),
            plan.output().schema(),
            List.of());
      } catch (SegueException e) {
        first = requireNonNullElse(first, e);
        if (!e.detail().contains("outputMode")) {
          throw e;
        }
      }
    }
    throw requireNonNull(first);
  }

  static CheckedJob check(Setting setting, CommitRecord record, @Nullable String checkpoint)
      throws IOException {
    return new JobCheck(setting, record).checkWith(checkpoint);
  }

  private CheckedJob checkWith(@Nullable String checkpoint) throws IOException {
    Outline outline = new Outline(job.from());
    SequenceMigration migration = new SequenceMigration(record, outline);
    Set<String> drained = migration.drainedSources();
    Map<String, Kept.SourceMemory> memories = new HashMap<>();
    record
        .sources()
        .forEach(
            (name, source) -> {
              if (record.batchId() >= 0 || drained.contains(name)) {
                memories.put(
                    name,
                    new Kept.SourceMemory(
                        source.columns(),
                        source.fingerprint(),
                        source.started() || drained.contains(name)));
              }
            });
    PlanNode plan =
        StreamAnalyzer.analyse(outline, surroundings, new Kept(memories, migration.memories()));
    if (job.outputMode() == OutputMode.COMPLETE && !plan.output().aggregated()) {
      throw new SegueException(
          "`outputMode: complete` needs an `aggregate`. Use `outputMode: append`.");
    }
    Map<String, Projection> projections =
        ColumnPruner.prune(plan, Optional.ofNullable(job.rejects()));
    List<CommitRecord.StateRecord> state = StateMigration.fit(record, plan);
    SinkSetup sinks = new SinkSetup(setting, surroundings, plan.output().schema(), checkpoint);
    Map<String, SourceRecord> sources = new LinkedHashMap<>(record.sources());
    for (PlanNode.Scan scan : plan.inputs(PlanNode.Scan.class)) {
      sources.put(scan.name(), drained.contains(scan.name()) ? checkDrained(scan) : check(scan));
    }
    FollowerCheck.check(plan, sources, job.params().keySet());
    refuseOverlaps(sinks.folders());
    Destinations destinations = sinks.check(record);
    List<String> folders = new ArrayList<>(readFolders.keySet());
    folders.addAll(surroundings.tableFolders());
    folders.addAll(sinks.folders().keySet());
    String text =
        setting.secrets().redact(PlanPrinter.print(plan, job.to(), surroundings.catalog()));
    return new CheckedJob(
        surroundings,
        plan,
        projections,
        sinks.sink(),
        sinks.rejects(),
        sinks.destination(),
        folders,
        record.withPlan(
            job.name(),
            migration.records(plan),
            migration.departed(),
            sources,
            state,
            destinations),
        new PlanSummary(text, plan.output().schema(), PlanWarnings.of(plan, job)));
  }

  private SourceRecord checkDrained(PlanNode.Scan scan) {
    SourceRecord kept = requireNonNull(record.sources().get(scan.name()));
    if (kept.position() != null && kept.kind().equals(scan.definition().name())) {
      ConfiguredSource.of(scan.definition(), scan.options().properties())
          .checkDrained(
              scan.options().unboundKeys(job.params().keySet()), kept.position(), surroundings);
    }
    return kept;
  }

  private SourceRecord check(PlanNode.Scan scan) {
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
        source
            .folders(surroundings)
            .forEach(folder -> readFolders.put(folder, PlanPrinter.label(scan)));
      }
      Node position = source.check(unbound, kept == null ? null : kept.position(), surroundings);
      return new SourceRecord(
          kind,
          scan.columns(),
          scan.fingerprint(),
          kept != null && kept.started(),
          position,
          kept == null ? null : kept.historyEnd());
    } catch (IOException | SegueException e) {
      throw Failures.explain(e)
          .within(PlanPrinter.label(scan))
          .at(scan.options().properties().location());
    }
  }

  private void refuseOverlaps(Map<String, String> sinkFolders) {
    Map<String, String> written = new LinkedHashMap<>(sinkFolders);
    if (job.checkpoint() != null
        && written.put(setting.resolve(job.checkpoint()), "the checkpoint") != null) {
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

  /**
   * Readers pass over a folder whose name starts with a dot or an underscore, unless it is
   * `_key=value`.
   */
  private void refuseInside(String folder, String role, String outer, String consequence) {
    if (StoragePaths.isWithin(folder, outer)
        && !folder.substring(outer.length()).matches(".*/(\\.[^/]*|_[^/=]*)(/.*)?")) {
      throw new SegueException(
          role
              + " "
              + surroundings.display(folder)
              + " lies inside "
              + surroundings.display(outer)
              + ", "
              + consequence
              + ". Move it elsewhere.");
    }
  }
}
