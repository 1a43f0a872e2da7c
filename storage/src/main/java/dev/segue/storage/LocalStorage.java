package dev.segue.storage;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;

/**
 * The local disk, through NIO. Hadoop's local file system can neither sync nor create atomically.
 */
public final class LocalStorage implements Storage {
  // Tracked here, since closing any channel on a file drops every lock that this process holds on
  // it.
  private static final Set<Path> LOCKED_HERE = ConcurrentHashMap.newKeySet();

  private static final ChunkPool CHUNKS = new ChunkPool(16);

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
      return Optional.of(
          new FileInfo(
              path, found.isDirectory(), found.size(), found.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    List<FileInfo> children = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(Path.of(folder))) {
      for (Path path : paths) {
        stat(nameOf(path)).ifPresent(children::add);
      }
    } catch (NoSuchFileException e) {
      return List.of();
    }
    return children;
  }

  @Override
  public InputFile open(String path) throws IOException {
    FileChannel channel = FileChannel.open(Path.of(path));
    return new LocalInputFile(path, channel, channel.size());
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return create(Path.of(path), FileOutput::new);
  }

  @Override
  public OutputStream createUncached(String path) throws IOException {
    return create(Path.of(path), (file, channel) -> new DirectOutput(file, channel, CHUNKS));
  }

  private static OutputStream create(Path file, BiFunction<Path, FileChannel, OutputStream> writer)
      throws IOException {
    Path folder = makeFolderOf(file);
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    return new BufferedOutputStream(writer.apply(file, channel), 1 << 16) {
      private boolean isClosed;

      @Override
      public void close() throws IOException {
        // An interrupt closes the channel, and the writer must still let go of what it holds.
        if (!isClosed) {
          isClosed = true;
          try (channel) {
            super.close();
            force(file, channel);
          }
          sync(folder);
        }
      }
    };
  }

  @Override
  public boolean createExclusive(String path, byte[] content) throws IOException {
    Path file = Path.of(path);
    Path folder = makeFolderOf(file);
    Path temporary = temporaryBeside(file);
    try {
      try (FileChannel channel =
          FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        new FileOutput(file, channel).write(content);
        force(file, channel);
      }
      Files.createLink(file, temporary);
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      Files.deleteIfExists(temporary);
    }
    sync(folder);
    return true;
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    Path file = Path.of(path);
    makeFolderOf(file);
    // Write in place, since ext4 flushes a file that is renamed over another or truncated to zero.
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      new FileOutput(file, channel).write(content);
      channel.truncate(content.length);
    }
  }

  @Override
  public void move(String from, String to) throws IOException {
    Path target = Path.of(to);
    Path folder = makeFolderOf(target);
    Files.move(Path.of(from), target);
    sync(folder);
  }

  @Override
  public void link(String from, String to) throws IOException {
    Path target = Path.of(to);
    Path folder = makeFolderOf(target);
    Files.createLink(target, Path.of(from));
    sync(folder);
  }

  @Override
  public void delete(String path) throws IOException {
    Files.deleteIfExists(Path.of(path));
  }

  @Override
  public Optional<Closeable> tryLock(String path) throws IOException {
    Path file = makeFolderOf(Path.of(path)).toRealPath().resolve(StoragePaths.name(path));
    if (!LOCKED_HERE.add(file)) {
      return Optional.empty();
    }
    boolean held = false;
    try {
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock() == null) {
        channel.close();
        return Optional.empty();
      }
      held = true;
      return Optional.of(
          () -> {
            try {
              channel.close();
            } finally {
              LOCKED_HERE.remove(file);
            }
          });
    } finally {
      if (!held) {
        LOCKED_HERE.remove(file);
      }
    }
  }

  @Override
  public void close() {}

  /** A name that the JVM cannot decode would look like a file that has just been deleted. */
  private static String nameOf(Path path) throws IOException {
    String name = path.toString();
    if (name.indexOf('\ufffd') >= 0 && !new File(name).exists()) {
      throw new IOException(
          "the name of "
              + name
              + " is not valid in this locale. Run with `LC_ALL=C.UTF-8`, or rename it.");
    }
    return name;
  }

  private static Path temporaryBeside(Path file) {
    return file.resolveSibling(
        "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
  }

  /** Makes the folders above a file, each of them durably, and returns the nearest. */
  private static Path makeFolderOf(Path file) throws IOException {
    Path folder = requireNonNull(file.getParent());
    if (!Files.isDirectory(folder)) {
      Path above = makeFolderOf(folder);
      Files.createDirectories(folder);
      sync(above);
    }
    return folder;
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder)) {
      force(folder, channel);
    }
  }

  private static void force(Path file, FileChannel channel) throws IOException {
    try {
      channel.force(true);
    } catch (IOException e) {
      throw FileOutput.naming(file, e);
    }
  }

  private record LocalInputFile(String path, FileChannel channel, long length)
      implements InputFile {
    @Override
    public void readFully(long position, byte[] buffer, int offset, int count) throws IOException {
      ByteBuffer target = ByteBuffer.wrap(buffer, offset, count);
      while (target.hasRemaining()) {
        if (channel.read(target, position + target.position() - offset) < 0) {
          throw new EOFException(path + " ends before byte " + (position + count));
        }
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
