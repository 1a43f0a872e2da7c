package dev.segue.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.cli.terminal.Style;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Command;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFilesTest {
  @Test
  void eachFolderIsListedOnce(@TempDir Path root) throws IOException {
    Path day = Files.createDirectories(root.resolve("in/day=1"));
    Files.writeString(day.resolve("1.json"), "{\"id\": 1}\n");
    Terminal terminal =
        new Terminal(
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            Set.of(),
            Style.PLAIN);
    DataFiles files = DataFiles.of(Arguments.parse(Command.SCHEMA, List.of("in/"), root), terminal);

    // Only a second listing would find these.
    Files.writeString(day.resolve("2.json"), "{\"id\": 2, \"later\": 2}\n");
    Files.writeString(
        Files.createDirectory(root.resolve("in/day=2")).resolve("1.json"), "{\"id\": 3}\n");

    StructType columns = files.columns(terminal);
    assertThat(columns.names()).containsExactly("id", "day");
    assertThat(files.folderColumns(columns)).containsExactly("day");
    assertThat(files.sample().stream().mapToInt(Batch::size).sum()).isEqualTo(1);
  }
}
