package dev.segue.cli;

import static java.util.Objects.requireNonNullElse;

import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Flag;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** {@code segue init}. */
final class InitCommand {
  private InitCommand() {}

  /** Writes the job, and gives what is left for standard output. */
  static String write(Arguments arguments, Terminal terminal) {
    String name = requireNonNullElse(arguments.value(Flag.OUTPUT), "job.yaml");
    Path file = arguments.file(name).toAbsolutePath().normalize();
    Path folder = file.resolveSibling(".").normalize();
    DataFiles files = DataFiles.of(arguments, terminal);
    String data = files.path();
    if (StoragePaths.isWithin(folder.toString(), arguments.absolute(arguments.operand()))) {
      throw new SegueException(
              "the job and its output would lie inside `"
                  + arguments.operand()
                  + "`, and be read as data.")
          .withNote("Run `segue init` from another folder, or give `--output`.");
    }
    String path =
        StoragePaths.isRemote(data) || Path.of(arguments.operand()).isAbsolute()
            ? data
            : folder.relativize(Path.of(data)).toString();
    StructType columns = files.columns(terminal);
    String topic = arguments.value(Flag.TOPIC);
    List<String> fromFolders = topic == null ? List.of() : files.folderColumns(columns);
    List<String> added =
        KafkaCoordinates.in(columns).map(KafkaCoordinates::columns).orElse(List.of());
    EventTimeColumn time = EventTimeColumn.find(columns, added, files::sample).orElse(null);
    String job =
        new StarterJob(path, files.format(), columns, fromFolders, time, topic, freeSuffix(folder))
            .text();
    if (name.equals("-")) {
      return job;
    }
    try {
      Files.writeString(file, job, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new SegueException(
          "`" + name + "` exists, and is left as it is. Give another name with `--output`.", e);
    } catch (IOException e) {
      throw new SegueException("cannot write `" + name + "`: " + FailurePrinter.reason(e), e);
    }
    terminal
        .err()
        .println(
            "Wrote "
                + name
                + ". Read it, then:\n  segue check "
                + name
                + "\n  segue preview "
                + name
                + "\n  segue run "
                + name);
    return "";
  }

  /** Another job's checkpoint would make the new one pass over rows, or mix their outputs. */
  private static String freeSuffix(Path folder) {
    String suffix = "";
    for (int rank = 2;
        Files.exists(folder.resolve("out" + suffix))
            || Files.exists(folder.resolve("checkpoint" + suffix));
        rank++) {
      suffix = "-" + rank;
    }
    return suffix;
  }
}
