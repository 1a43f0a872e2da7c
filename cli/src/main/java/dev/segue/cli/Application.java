package dev.segue.cli;

import static java.util.Objects.requireNonNullElse;

import dev.segue.job.run.LaunchDefaults;
import dev.segue.job.run.RunOptions;
import dev.segue.planner.jobfile.JobLoader;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.StoragePaths;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs an application's {@code main}, with the flags as its sessions' defaults. */
record Application(FailurePrinter failures, Queries queries) {
  int run(String className, List<String> arguments, Settings settings) throws InterruptedException {
    Method main = mainOf(className, settings.options());
    JobLoader.Overrides overrides = settings.overrides();
    new LaunchDefaults(
            settings.options(),
            overrides.params(),
            overrides.checkpoint(),
            overrides.trigger(),
            queries::observer)
        .install();
    Set<Thread> earlier = Thread.getAllStackTraces().keySet();
    try {
      main.invoke(null, (Object) arguments.toArray(new String[0]));
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      Throwable thrown = requireNonNullElse(e.getCause(), e);
      Optional<SegueException> explained = FailurePrinter.explanation(thrown);
      failures.show(explained.isPresent() ? explained.get() : thrown, "`" + className + "` failed");
      return ExitStatus.of(
          thrown,
          explained.isPresent() && queries.failure().isEmpty()
              ? ExitStatus.REFUSED
              : ExitStatus.FAILED);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }

    // The application has had the chance to handle any earlier failure, so it is not reported
    // again.
    Optional<SegueException> handled = queries.failure();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!thread.isDaemon() && !earlier.contains(thread)) {
        thread.join();
      }
    }
    queries.awaitEnd();
    if (queries.failure().equals(handled)) {
      return ExitStatus.DONE;
    }
    queries.failure().ifPresent(failures::show);
    return ExitStatus.of(queries.failure());
  }

  private static Method mainOf(String className, RunOptions options) {
    String jar = "`" + StoragePaths.name(options.jars().get(0)) + "`";
    try {
      Method main =
          Class.forName(className, false, options.classLoader()).getMethod("main", String[].class);
      if (Modifier.isStatic(main.getModifiers())) {
        main.setAccessible(true);
        return main;
      }
      throw new NoSuchMethodException("main");
    } catch (ClassNotFoundException e) {
      throw new SegueException(
          "there is no class `"
              + className
              + "` in "
              + jar
              + ". Give its full name, with its package.",
          e);
    } catch (NoSuchMethodException e) {
      throw new SegueException(
          "`" + className + "` has no `public static void main(String[] args)`.", e);
    } catch (LinkageError e) {
      throw new SegueException("cannot load `" + className + "` from " + jar + ": " + e, e)
          .withNote("Add the libraries that it needs with `--jars`.");
    }
  }
}
