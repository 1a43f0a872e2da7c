package dev.segue.job.run;

import dev.segue.job.Trigger;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What {@code segue run --class} gives every session of the application that it starts. What the
 * application sets itself comes first.
 *
 * @param params each {@code --param}, as text
 * @param observers gives each query one more observer, which shows its progress
 */
public record LaunchDefaults(
    RunOptions options,
    Map<String, String> params,
    @Nullable String checkpoint,
    @Nullable Trigger trigger,
    Supplier<QueryObserver> observers) {
  private static volatile @Nullable LaunchDefaults installed;

  /**
   * The installed defaults, or the ordinary ones in an application that was started some other way.
   */
  public static LaunchDefaults current() {
    LaunchDefaults defaults = installed;
    return defaults != null
        ? defaults
        : new LaunchDefaults(
            RunOptions.builder().build(), Map.of(), null, null, () -> new QueryObserver() {});
  }

  /** Makes these the defaults of all sessions that this process builds from now on. */
  public void install() {
    installed = this;
  }
}
