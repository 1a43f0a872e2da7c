package dev.segue.cli;

import static java.util.Objects.requireNonNullElse;

import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;
import dev.segue.job.Job;
import dev.segue.job.Trigger;
import dev.segue.job.run.Engine;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.StoredQuery;
import dev.segue.planner.jobfile.JobLoader;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceDefinition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Turns the flags into a job and its run options. Relative paths start at the working folder. */
record Settings(RunOptions options, JobLoader.Overrides overrides) {
  private static final int MOST_THREADS = 4096;

  static Settings of(Arguments arguments) {
    String checkpoint = arguments.value(Flag.CHECKPOINT);
    Trigger pace = pace(arguments);
    return new Settings(
        options(arguments),
        new JobLoader.Overrides(
            arguments.pairs(Flag.PARAM),
            checkpoint == null ? null : arguments.absolute(checkpoint),
            pace));
  }

  static Engine engine() {
    return ServiceLoader.load(Engine.class, InstallationLoader.CLASS_PATH)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("the engine is not on the class path"));
  }

  /** The checkpoint that the first operand names. */
  static StoredQuery checkpoint(Arguments arguments) {
    return engine()
        .checkpoint(arguments.absolute(arguments.operand()), Map.of(), options(arguments));
  }

  Job load(Path file, Terminal terminal) {
    List<String> sources = new ArrayList<>();
    for (SourceDefinition<?> source :
        ServiceLoader.load(SourceDefinition.class, options.classLoader())) {
      sources.add(source.name());
    }
    return new JobLoader(sources, System.getenv(), terminal::warn).load(file, overrides);
  }

  private static RunOptions options(Arguments arguments) {
    List<String> jars = jars(arguments);
    // spark-submit gives its master as a system property.
    String submitted = System.getProperty("spark.master", "");
    String master =
        requireNonNullElse(
            arguments.value(Flag.MASTER), System.getenv().getOrDefault("SEGUE_MASTER", submitted));
    if (master.isEmpty() && arguments.has(Flag.CONF)) {
      throw new SegueException(
          "`--conf` sets a property of a Spark cluster, but there is no `--master`.");
    }
    return RunOptions.builder()
        .threads(
            (int)
                arguments.number(
                    Flag.THREADS, 1, MOST_THREADS, Runtime.getRuntime().availableProcessors()))
        .maxBatches(arguments.number(Flag.MAX_BATCHES, 1, Long.MAX_VALUE, Long.MAX_VALUE))
        .finish(arguments.has(Flag.FINISH))
        .state(arguments.choice(Flag.STATE, RunOptions.StateBackend.MEMORY))
        .master(master.isEmpty() ? null : master)
        .clusterProperties(arguments.pairs(Flag.CONF))
        .jars(jars)
        .classLoader(InstallationLoader.with(jars))
        .build();
  }

  private static @Nullable Trigger pace(Arguments arguments) {
    String trigger = arguments.value(Flag.TRIGGER);
    try {
      Trigger pace = trigger == null ? null : Trigger.parse(trigger);
      if (arguments.has(Flag.FINISH) && pace instanceof Trigger.Every) {
        throw new SegueException(
            "`--finish` runs as `availableNow`. Leave out one of the two flags.");
      }
      return arguments.has(Flag.FINISH) ? new Trigger.AvailableNow() : pace;
    } catch (SegueException e) {
      throw e.within(Flag.TRIGGER.spelling());
    }
  }

  private static List<String> jars(Arguments arguments) {
    List<String> given =
        new ArrayList<>(arguments.has(Flag.CLASS) ? List.of(arguments.operand()) : List.of());
    for (String list : arguments.values(Flag.JARS)) {
      given.addAll(List.of(list.split(",")));
    }
    List<String> jars = new ArrayList<>();
    for (String jar : given) {
      if (!Files.exists(arguments.file(jar))) {
        throw new SegueException("there is no jar `" + jar + "`.");
      }
      jars.add(arguments.absolute(jar));
    }
    return List.copyOf(jars);
  }
}
