package dev.segue.planner.jobfile;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** A job file's text, in UTF-8 or what its byte-order mark says, with any line ends. */
final class JobText {
  private JobText() {}

  /** Reads a file, which messages call by the name that the user typed. */
  static String read(Path file, String name) {
    if (Files.isDirectory(file)) {
      throw new SegueException(
          "`" + name + "` is a folder. Give the path of a YAML or JSON job file.");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(Limits.JOB_FILE_BYTES + 1);
    } catch (NoSuchFileException e) {
      throw new SegueException("there is no job file `" + name + "`." + nearestFile(file), e);
    } catch (IOException e) {
      String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new SegueException("cannot read the job file `" + name + "`: " + reason, e);
    }
    if (bytes.length > Limits.JOB_FILE_BYTES) {
      throw new SegueException(
          "`"
              + name
              + "` is larger than 1 MiB ("
              + Limits.JOB_FILE_BYTES
              + " bytes), the limit for a job file.");
    }
    return decode(bytes, name).replace("\r\n", "\n").replace('\r', '\n');
  }

  private static String decode(byte[] bytes, String name) {
    StringWriter text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
      return text.toString();
    } catch (IOException e) {
      throw new SegueException(
          "`"
              + name
              + "` is in another encoding than UTF-8. Save it as UTF-8: `encoding` is only for the data that it reads.",
          e);
    }
  }

  private static String nearestFile(Path file) {
    String[] names =
        file.resolveSibling(".").toFile().list((folder, name) -> name.matches(".*\\.(ya?ml|json)"));
    return Names.nearest(
            String.valueOf(file.getFileName()), names == null ? List.of() : List.of(names))
        .map(near -> " Did you mean `" + near + "`?")
        .orElse("");
  }
}
