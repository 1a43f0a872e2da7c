package dev.segue.planner.jobfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** A job file's text, in whichever encoding and line ends an editor saved it. */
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
    String text = decode(bytes).replace("\r\n", "\n").replace('\r', '\n');
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private static String decode(byte[] bytes) {
    // Without a byte-order mark, UTF-16 shows by the zero half of its first character.
    if (bytes.length > 1
        && (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF))) {
      return new String(bytes, StandardCharsets.UTF_16BE);
    } else if (bytes.length > 1
        && (bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE))) {
      return new String(bytes, StandardCharsets.UTF_16LE);
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, Charset.forName("windows-1252"));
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
