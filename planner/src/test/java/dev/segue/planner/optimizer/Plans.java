package dev.segue.planner.optimizer;

import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.planner.analysis.Outline;
import dev.segue.planner.analysis.RestoredSchemas;
import dev.segue.planner.analysis.StepPlanner;
import dev.segue.planner.analysis.StreamAnalyzer;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanPrinter;
import dev.segue.planner.jobfile.JobLoader;
import dev.segue.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** Plans job files' text, and prints the graph that would run. */
final class Plans {
  /** A stream whose columns are declared, so that nothing is read. */
  static final String SOURCE = "json: {path: in, schema: 'id int, ts timestamp, note string'}";

  private Plans() {}

  static PlanGraph plan(Path folder, String text) throws IOException {
    PlannerContext context = context(folder);
    Job job =
        new JobLoader(context.catalog().sourceNames(), Map.of(), warning -> {})
            .load(
                Files.writeString(
                    folder.resolve("job.yaml"), text.replace("SOURCE", SOURCE) + "checkpoint: c\n"),
                JobLoader.Overrides.NONE);
    StepPlanner steps = new StepPlanner(context);
    Outline outline =
        new Outline(job, job.outputs().stream().map(Output::name).toList(), context.catalog());
    return ColumnPruner.prune(
        Optimizer.optimize(StreamAnalyzer.analyse(outline, steps, RestoredSchemas.NOTHING), steps),
        false,
        context);
  }

  /** The plan without the sources' options and columns, which every test shares. */
  static String print(Path folder, String text) throws IOException {
    return PlanPrinter.print(plan(folder, text), context(folder).catalog())
        .replaceAll(" \\(id int.*| \\{path: .*", "");
  }

  /** The columns that each source reads. */
  static List<List<String>> columnsRead(Path folder, String text) throws IOException {
    return plan(folder, text).operations(Operation.Scan.class).stream()
        .map(scan -> scan.projection().used().stream().sorted().map(scan.all()::name).toList())
        .toList();
  }

  private static PlannerContext context(Path folder) {
    ClassLoader loader = Plans.class.getClassLoader();
    return new PlannerContext(
        new PlannerContext.Settings(folder.toString(), Map.of(), List.of()),
        Catalog.load(loader),
        new LocalStorage(),
        loader,
        Clock.systemUTC(),
        warning -> {});
  }
}
