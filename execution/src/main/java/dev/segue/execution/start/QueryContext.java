package dev.segue.execution.start;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.execution.local.BackgroundThreads;
import dev.segue.execution.preview.Sample;
import dev.segue.job.Job;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.context.Secrets;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.storage.NativeLibraries;
import dev.segue.storage.Storage;
import dev.segue.storage.StorageFactory;
import dev.segue.storage.StoragePaths;
import dev.segue.storage.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job, how it is to be run, and the storage and definitions that it uses. */
public final class QueryContext implements Closeable {
  /** The folder of the checkpoint that keeps the rejects of a job that names no other. */
  static final String DEFAULT_REJECTS = "rejects";

  private final Job job;
  private final RunOptions options;
  private final TestHooks hooks;
  private final Secrets secrets;
  private final PlannerContext planner;
  private final Storage storage;
  private final BackgroundThreads background;
  private final @Nullable Sample sample;

  public QueryContext(
      Job job,
      RunOptions options,
      TestHooks hooks,
      Secrets secrets,
      Consumer<String> warnings,
      @Nullable Sample sample) {
    this.sample = sample;
    this.job = job;
    this.options = options;
    this.hooks = hooks;
    this.secrets = secrets;
    background = new BackgroundThreads(options, hooks);
    Catalog all = Catalog.load(options.classLoader());
    Catalog catalog =
        sample == null
            ? all
            : new Catalog(
                all.steps(),
                all.sources().stream()
                    .<SourceDefinition<?>>map(SourceDefinition::forPreview)
                    .toList(),
                all.sinks());
    storage = options.storageView().apply(openStorage(hooks, job.hadoop()));
    planner =
        new PlannerContext(
            new PlannerContext.Settings(job.folder(), job.params(), options.functions()),
            catalog,
            storage,
            options.classLoader(),
            hooks.clock(),
            warnings);
  }

  public static Storage openStorage(TestHooks hooks, Map<String, String> hadoop) {
    NativeLibraries.confine();
    StorageFactory given = hooks.storage();
    return given == null ? Stores.open(hadoop) : given.open(hadoop);
  }

  public Job job() {
    return job;
  }

  public RunOptions options() {
    return options;
  }

  public TestHooks hooks() {
    return hooks;
  }

  public BackgroundThreads background() {
    return background;
  }

  public Secrets secrets() {
    return secrets;
  }

  /** Null unless the run is a preview. */
  public @Nullable Sample sample() {
    return sample;
  }

  public Storage storage() {
    return storage;
  }

  public String resolve(String path) {
    return StoragePaths.resolve(job.folder(), path);
  }

  /** The folder that keeps its rejects, as messages show it; null if that ends with the run. */
  public @Nullable String rejectsFolder() {
    if (job.rejects() != null && sample == null) {
      return planner.display(resolve(job.rejects()));
    }
    return job.checkpoint() == null
        ? null
        : planner.display(StoragePaths.child(resolve(job.checkpoint()), DEFAULT_REJECTS));
  }

  public PlannerContext planner() {
    return planner;
  }

  /** The record of a log's entry, or of a query that has none yet. */
  public CommitRecord read(Optional<Node> entry) {
    return entry.isPresent()
        ? read(entry.get(), String.valueOf(job.checkpoint()))
        : CommitRecord.first(job.name());
  }

  public static CommitRecord read(Node entry, String checkpoint) {
    try {
      return NodeReader.read(entry, CommitRecord.class);
    } catch (SegueException e) {
      throw new SegueException(
              "the latest entry of the checkpoint " + checkpoint + " cannot be read: " + e.detail(),
              e)
          .withNote("A newer version of Segue may have written it.");
    }
  }

  @Override
  public void close() throws IOException {
    background.close();
    storage.close();
  }
}
