package dev.segue.checkpoint.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.checkpoint.DaemonThreads;
import dev.segue.checkpoint.WatchedStorage;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointLogTest {
  private final Storage disk = new LocalStorage();
  @TempDir private Path root;

  @Test
  void openingNothingWritesNothing() throws IOException {
    try (CheckpointLog log = CheckpointLog.open(disk, folder())) {
      assertThat(log.latest()).isEmpty();
    }
    assertThat(CheckpointLog.peek(disk, folder())).isEmpty();
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aRunResumesFromTheLastEntryOfAPrunedLog() throws IOException {
    run(disk, folder(), 30);
    try (CheckpointLog log = CheckpointLog.open(disk, folder())) {
      assertThat(log.takeOver(state(0))).isEqualTo(state(30));
      assertThat(log.epoch()).isEqualTo(2);
    }
    assertThat(disk.list(folder() + "/log")).hasSize(8);
  }

  @Test
  void anAppendDoesNotWaitForItsPruningAndClosingDoes() throws IOException {
    run(disk, folder(), 30);
    Semaphore deletes = new Semaphore(1);
    Storage slow =
        new WatchedStorage(
            (call, path) -> {
              if (call.equals("delete") && Thread.currentThread().getName().equals("pruning")) {
                deletes.acquireUninterruptibly();
              }
            });
    try (CheckpointLog log = CheckpointLog.open(slow, folder(), DaemonThreads.named("pruning"))) {
      log.takeOver(state(0));
      log.append(state(31));
      log.append(state(32));
      assertThat(disk.list(folder() + "/log")).hasSize(9);
      deletes.release();
    }
    assertThat(disk.list(folder() + "/log")).hasSize(8);
  }

  @Test
  void aSecondRunOnALocalDiskIsRefused() throws IOException {
    try (CheckpointLog log = CheckpointLog.open(disk, folder())) {
      log.takeOver(state(0));
      assertThatThrownBy(() -> CheckpointLog.open(disk, folder())).hasMessageContaining("in use");
      assertThat(CheckpointLog.peek(disk, folder())).contains(state(0));
    }
  }

  @Test
  void aRunPausedAtAnyCallIsFencedAndLosesNothingConfirmed() throws IOException {
    for (int newerAppends : List.of(0, 12)) {
      for (int pausedAt = 0; pausedAt < 28; pausedAt++) {
        String folder = folder() + newerAppends + "-" + pausedAt;
        AtomicInteger callsLeft = new AtomicInteger(pausedAt);
        AtomicLong newest = new AtomicLong(-1);
        Storage pausing =
            new WatchedStorage(
                (call, path) -> {
                  if (callsLeft.getAndDecrement() == 0) {
                    newest.set(run(WatchedStorage.lockless(), folder, newerAppends));
                  }
                });
        long confirmed = countUntilFenced(pausing, folder);
        long latest = number(CheckpointLog.peek(disk, folder).orElseThrow());
        // Before its epoch exists, the paused run is the newer one, and carries on from the other.
        assertThat(latest)
            .isGreaterThanOrEqualTo(confirmed)
            .isEqualTo(confirmed == newest.get() + 5 ? confirmed : newest.get());
      }
    }
  }

  @Test
  void aFirstStartThatDiesAtAnyCallLeavesAFolderThatStarts() throws IOException {
    for (int diesAt = 0; diesAt < 20; diesAt++) {
      String folder = folder() + diesAt;
      AtomicInteger callsLeft = new AtomicInteger(diesAt);
      Storage dying =
          new WatchedStorage(
              (call, path) -> {
                if (callsLeft.getAndDecrement() <= 0) {
                  throw new IOException("dead");
                }
              });
      assertThatThrownBy(() -> run(dying, folder, 10)).hasMessage("dead");
      assertThat(run(disk, folder, 1)).isPositive();
    }
  }

  @Test
  void anAppendOrATakeoverWithAnUnknownOutcomeMayBeRepeated() throws IOException {
    AtomicBoolean failsNext = new AtomicBoolean();
    Storage storage =
        new WatchedStorage(
            (call, path) -> {
              if (call.equals("return") && failsNext.getAndSet(false)) {
                throw new IOException("timed out");
              }
            });
    try (CheckpointLog log = CheckpointLog.open(storage, folder())) {
      log.takeOver(state(0));
      failsNext.set(true);
      assertThatThrownBy(() -> log.append(state(1))).hasMessage("timed out");
      log.append(state(2));
      failsNext.set(true);
      assertThatThrownBy(() -> log.takeOver(state(0))).hasMessage("timed out");
      log.verifyHeld();
      assertThat(log.takeOver(state(0))).isEqualTo(state(2));
    }
    assertThat(CheckpointLog.peek(disk, folder())).contains(state(2));
  }

  @Test
  void aFencedRunCannotTakeTheCheckpointBack() throws IOException {
    try (CheckpointLog log = CheckpointLog.open(WatchedStorage.lockless(), folder())) {
      log.takeOver(state(0));
      run(disk, folder(), 1);
      assertThatThrownBy(() -> log.takeOver(state(0))).isInstanceOf(FencedException.class);
    }
  }

  @Test
  void peekingSurvivesAWriterThatPrunesWhatWasListed() throws IOException {
    run(disk, folder(), 1);
    AtomicInteger races = new AtomicInteger(5);
    Storage racing =
        new WatchedStorage(
            (call, path) -> {
              if (call.equals("open") && path.endsWith(".json") && races.getAndDecrement() > 0) {
                run(disk, folder(), 10);
              }
            });
    assertThat(CheckpointLog.peek(racing, folder())).contains(state(51));
  }

  @Test
  void anyChangedByteOrLengthOfTheLatestEntryIsNamed() throws IOException {
    run(disk, folder(), 2);
    byte[] whole = Files.readAllBytes(entry(2));
    for (int position = 0; position < whole.length; position++) {
      byte[] changed = whole.clone();
      changed[position] ^= 1;
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, position))) {
        Files.write(entry(2), damaged);
        assertRefused(entry(2).toString());
      }
    }
  }

  @Test
  void anUnknownFormatIsNamed() throws IOException {
    run(disk, folder(), 0);
    Files.writeString(
        entry(0), Files.readString(entry(0)).replace("\"format\": 2", "\"format\": 7"));
    assertRefused(entry(0) + " has format version 7");
  }

  @Test
  void aLostEntryOrLogIsNamed() throws IOException {
    run(disk, folder(), 1);
    Files.delete(entry(1));
    assertRefused(entry(1) + " is missing");
    Files.delete(entry(0));
    Files.write(Path.of(folder(), "head"), new byte[0]);
    assertRefused(folder() + "/log is missing");
  }

  @Test
  void aFolderOfSomethingElseIsRefused() throws IOException {
    Files.createDirectories(Path.of(folder(), "offsets"));
    assertRefused("is not a Segue checkpoint: it holds `offsets`");
    Files.createFile(Path.of(folder(), "metadata"));
    assertRefused("Spark");
  }

  private void assertRefused(String words) {
    assertThatThrownBy(() -> CheckpointLog.open(disk, folder()))
        .isInstanceOf(SegueException.class)
        .hasMessageContaining(words);
  }

  /** Takes over, counts up by some entries, and returns the last number. */
  private static long run(Storage storage, String folder, int appends) throws IOException {
    try (CheckpointLog log = CheckpointLog.open(storage, folder)) {
      long number = number(log.takeOver(state(0)));
      for (int append = 0; append < appends; append++) {
        log.append(state(++number));
      }
      return number;
    }
  }

  private static long countUntilFenced(Storage storage, String folder) throws IOException {
    long confirmed = 0;
    try (CheckpointLog log = CheckpointLog.open(storage, folder)) {
      confirmed = number(log.takeOver(state(0)));
      for (int append = 0; append < 5; append++) {
        log.append(state(confirmed + 1));
        confirmed++;
      }
    } catch (FencedException e) {
      assertThat(e).hasMessageContaining("another run has taken over");
    }
    return confirmed;
  }

  private static Node state(long number) {
    return Node.scalar(number);
  }

  private static long number(Node state) {
    return Long.parseLong(((Node.Scalar) state).text());
  }

  private String folder() {
    return root.resolve("checkpoint").toString();
  }

  private Path entry(long position) {
    return Path.of(new LogFolder(disk, folder()).entry(position));
  }
}
