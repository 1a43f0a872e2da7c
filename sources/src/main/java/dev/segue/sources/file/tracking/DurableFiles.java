package dev.segue.sources.file.tracking;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.text.Numbers;
import dev.segue.storage.FileInfo;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;

/**
 * One kind of file in a source's folder of the checkpoint. They are immutable, and carry a
 * checksum.
 */
public final class DurableFiles {
  private static final byte VERSION = 1;

  private final SourceContext context;
  private final String prefix;

  public DurableFiles(SourceContext context, String kind) {
    this.context = context;
    prefix = kind + "-";
  }

  /** Writes a new file, and returns its name. */
  public String write(ByteWriter content) throws IOException {
    ByteWriter framed = new ByteWriter(content.size() + 1 + Integer.BYTES);
    framed.writeByte(VERSION);
    framed.write(content.array(), 0, content.size());
    framed.writeInt(checksumOf(framed.array(), framed.size()));
    String name =
        prefix
            + context.epoch()
            + "-"
            + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    if (!context.storage().createExclusive(pathOf(name), framed.toByteArray())) {
      throw new FileAlreadyExistsException(pathOf(name));
    }
    return name;
  }

  /** A file's content, or an error that names it. */
  public ByteReader read(String name) throws IOException {
    byte[] bytes;
    try {
      bytes = context.storage().readAll(pathOf(name));
    } catch (NoSuchFileException e) {
      throw damaged(name, "is missing");
    }
    int end = bytes.length - Integer.BYTES;
    if (end < 1 || LittleEndian.readInt(bytes, end) != checksumOf(bytes, end)) {
      throw damaged(name, "does not match its checksum");
    } else if (bytes[0] != VERSION) {
      throw damaged(
          name, "has the format version " + bytes[0] + ", which this release does not know");
    }
    return new ByteReader(bytes, 1, end - 1);
  }

  /** The files of this run and earlier ones. A later run's are not this one's to use or delete. */
  public List<String> list() throws IOException {
    List<String> names = new ArrayList<>();
    for (FileInfo file : context.storage().list(context.durableFolder())) {
      String name = file.name();
      int end = name.lastIndexOf('-');
      long epoch =
          name.startsWith(prefix) && end > prefix.length()
              ? Numbers.parseLong(name.substring(prefix.length(), end))
              : Numbers.INVALID;
      if (epoch != Numbers.INVALID && epoch <= context.epoch()) {
        names.add(name);
      }
    }
    return names;
  }

  public void delete(String name) throws IOException {
    context.storage().delete(pathOf(name));
  }

  private String pathOf(String name) {
    return StoragePaths.child(context.durableFolder(), name);
  }

  private SegueException damaged(String name, String problem) {
    return new SegueException(
        "the checkpoint is damaged: `" + context.display(pathOf(name)) + "` " + problem + ".");
  }

  private static int checksumOf(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }
}
