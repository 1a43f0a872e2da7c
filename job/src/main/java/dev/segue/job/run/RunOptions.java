package dev.segue.job.run;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.expression.UserFunction;
import dev.segue.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a job is run. None of it changes the job's results.
 *
 * @param maxBatches the run stops cleanly after committing this many
 * @param finish whether to read what is available, close every window and mark the checkpoint
 *     finished
 * @param master a Spark cluster to run the tasks on
 * @param jars users' jars, which a cluster's executors need too
 * @param classLoader where users' operators and connectors are found
 * @param storageView wraps the storage that the job is planned with
 */
public record RunOptions(
    int threads,
    StateBackend state,
    long maxBatches,
    boolean finish,
    @Nullable String master,
    Map<String, String> clusterProperties,
    List<String> jars,
    ClassLoader classLoader,
    List<UserFunction> functions,
    UnaryOperator<Storage> storageView) {

  /** Where a running query keeps its state. Both use the same checkpoint format. */
  public enum StateBackend {
    MEMORY,
    ROCKSDB
  }

  /** All cores, state in memory, and no end. */
  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts from these options. */
  public Builder toBuilder() {
    return builder()
        .threads(threads)
        .state(state)
        .maxBatches(maxBatches)
        .finish(finish)
        .master(master)
        .clusterProperties(clusterProperties)
        .jars(jars)
        .classLoader(classLoader)
        .functions(functions)
        .storageView(storageView);
  }

  /** Collects options. */
  public static final class Builder {
    private int threads = Runtime.getRuntime().availableProcessors();
    private StateBackend state = StateBackend.MEMORY;
    private long maxBatches = Long.MAX_VALUE;
    private boolean finish;
    private @Nullable String master;
    private Map<String, String> clusterProperties = Map.of();
    private List<String> jars = List.of();
    private ClassLoader classLoader =
        requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), RunOptions.class.getClassLoader());
    private List<UserFunction> functions = List.of();
    private UnaryOperator<Storage> storageView = UnaryOperator.identity();

    private Builder() {}

    public Builder threads(int value) {
      threads = value;
      return this;
    }

    public Builder state(StateBackend value) {
      state = value;
      return this;
    }

    public Builder maxBatches(long value) {
      maxBatches = value;
      return this;
    }

    public Builder finish(boolean value) {
      finish = value;
      return this;
    }

    public Builder master(@Nullable String value) {
      master = value;
      return this;
    }

    public Builder clusterProperties(Map<String, String> value) {
      clusterProperties = value;
      return this;
    }

    public Builder jars(List<String> value) {
      jars = value;
      return this;
    }

    public Builder classLoader(ClassLoader value) {
      classLoader = value;
      return this;
    }

    public Builder functions(List<UserFunction> value) {
      functions = value;
      return this;
    }

    public Builder storageView(UnaryOperator<Storage> value) {
      storageView = value;
      return this;
    }

    public RunOptions build() {
      return new RunOptions(
          threads,
          state,
          maxBatches,
          finish,
          master,
          clusterProperties,
          jars,
          classLoader,
          functions,
          storageView);
    }
  }
}
