package dev.segue.cli.demo;

import static dev.segue.cli.terminal.Figures.count;
import static dev.segue.cli.terminal.Figures.span;

import dev.segue.cli.terminal.Style;
import dev.segue.cli.terminal.Terminal;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintStream;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code segue demo}: the main job end to end, with a real broker and a real crash. */
public final class DemoCommand {
  private static final String TOPIC = "orders";
  private static final String JOB =
      """
      name: orders
      from:
        followedBy:
          - name: history
            parquet: {path: archive}
          - name: live
            kafka:
              bootstrapServers: SERVERS
              topic: orders
              startingOffsets: afterHistory
              maxOffsetsPerTrigger: 200000
      steps:
        - watermark: {column: ts, delay: 2 minutes}
        - dropDuplicatesWithinWatermark: {keys: [id]}
      to:
        parquet: {path: out}
      checkpoint: checkpoint
      trigger: availableNow
      """;

  private final PrintStream out;
  private final Style style;
  private final String launcher;
  private int steps;

  public DemoCommand(Terminal terminal) {
    String path = System.getProperty("segue.launcher");
    if (path == null) {
      throw new SegueException(
          "start the demo with `bin/segue demo`, since it runs that command itself.");
    }
    out = terminal.out();
    style = terminal.style(Terminal.Stream.OUT);
    launcher = path;
  }

  /**
   * Runs the demo and cleans up. It tells whether every order came out exactly once; an interrupt
   * ends it early.
   */
  public boolean run() throws IOException {
    out.println(
        style.strong(
            "One query over history in Parquet and live data in Kafka, exactly once through a crash."));
    step("Start a Kafka broker");
    try (ScratchBroker scratch = ScratchBroker.start(0)) {
      say(
          "It listens on "
              + scratch.broker().bootstrapServers()
              + ". Everything is in "
              + scratch.folder().path()
              + ", which is deleted at the end.");
      writeInput(scratch);
      Path job = writeJob(scratch);
      crash(job);
      resume(job);
      return audit(job.resolveSibling("out"));
    } catch (InterruptedException | InterruptedIOException | ClosedByInterruptException stopped) {
      say("Stopped early, and cleaned up.");
      return false;
    }
  }

  private void writeInput(ScratchBroker scratch) throws IOException {
    step("Write the history and the live topic");
    Orders orders = new Orders();
    scratch.createTopic(TOPIC, Orders.PARTITIONS);
    orders.writeHistory(scratch.folder().path().resolve("archive"));
    say(
        "archive/ has "
            + count(Orders.HISTORY, "order")
            + " in "
            + count(Orders.FILES, "Parquet file")
            + ".");
    orders.writeTopic(scratch.connection(), TOPIC);
    say(
        "The topic has the last "
            + count(Orders.OVERLAP)
            + " of them again, and "
            + count(Orders.TOTAL - Orders.HISTORY)
            + " newer ones, as JSON.");
  }

  private Path writeJob(ScratchBroker scratch) throws IOException {
    step("The job, job.yaml");
    String text = JOB.replace("SERVERS", scratch.broker().bootstrapServers());
    text.lines().forEach(line -> say(style.active(line)));
    return Files.writeString(scratch.folder().path().resolve("job.yaml"), text);
  }

  private void crash(Path job) throws IOException, InterruptedException {
    step("Run it, and kill it at the seam between the files and the topic");
    say("$ segue run job.yaml");
    try (ChildRun run = new ChildRun(launcher, job)) {
      run.killAtSeam();
      quote(run);
      say("$ kill -KILL " + run.pid());
      say(
          style.doubtful("Killed after " + span(run.age()) + ".")
              + " So far out/ has "
              + count(Audit.of(job.resolveSibling("out")).rows(), "row")
              + ", all of committed batches.");
    }
  }

  private void resume(Path job) throws IOException, InterruptedException {
    step("Run the same command again");
    say("$ segue run job.yaml");
    try (ChildRun run = new ChildRun(launcher, job)) {
      run.awaitSuccess();
      quote(run);
    }
  }

  private boolean audit(Path folder) throws IOException {
    step("Read the output files back, and tick off every id");
    Audit audit = Audit.of(folder);
    say(
        count(Orders.TOTAL)
            + " distinct orders went in, and "
            + count(audit.rows(), "row")
            + " came out.");
    boolean exact = audit.lost() == 0 && audit.doubled() == 0;
    String verdict = count(audit.lost()) + " lost, " + count(audit.doubled()) + " doubled.";
    say(exact ? style.good(verdict) : style.bad(verdict));
    if (exact) {
      out.println("\nTo start on your own files: segue init PATH --topic TOPIC");
    }
    return exact;
  }

  private void step(String title) {
    steps++;
    out.println("\n" + style.strong(steps + ". " + title));
    out.flush();
  }

  private void quote(ChildRun run) throws IOException {
    run.output().lines().forEach(line -> say(style.faint("  " + line)));
  }

  private void say(String line) {
    out.println("   " + line);
    out.flush();
  }
}
